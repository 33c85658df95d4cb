// Follows a scalar from a kernel's parameter to the copies that the construct makes of it, and
// finds what is done with those. It reads the CPU device's code as clang or flang has written it.
#pragma once

#include "passes/ir.h"

typedef struct {
  LLVMValueRef variable; // an alloca
  Values first_stores;   // a complex number has two
  bool may_be_set;
} ScalarCopy;

typedef struct {
  VECTOR(ScalarCopy) copies;
  bool is_read, may_be_set; // in any copy, or in the runtime's own of a wide one
} ScalarCopies;

ScalarCopies scalar_copies_of(LLVMValueRef parameter);
void scalar_copies_free(ScalarCopies *found);
