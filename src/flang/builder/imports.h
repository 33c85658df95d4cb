// Binds what flang and its MLIR library import to functions of Ferry's, for the rest of the
// process.
#pragma once

#include <llvm-c/ExternC.h>
#include <stddef.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct {
  const char *name;
  void *function;
} Import;

// The first must be a function of MLIR's. If nothing imports one of them, the compiler ends.
void imports_replace(const Import *imports, size_t count);

LLVM_C_EXTERN_C_END
