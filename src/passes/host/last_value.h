// Follows a scalar that a combined target construct takes by value, from the kernel's parameter
// down through the outlined functions of teams and parallel, to where the loop stores its last
// value. It reads code as clang's front end has written it, for the host or any device.
#pragma once

#include "passes/ir.h"

// An operand that hands the scalar to the next function.
typedef struct {
  LLVMValueRef user;
  unsigned operand;
  LLVMValueRef from; // the parameter of the user's function
} Handover;

typedef struct {
  Values parameters; // of each function on the way
  VECTOR(Handover) handovers;
  Values stores;            // of the last value, in the innermost function
  LLVMValueRef innermost;   // its parameter
  bool reads_initial_value; // as for linear, or firstprivate beside lastprivate
  bool is_counter; // of a simd loop, whose code is the same whether a clause names it or not
} LastValuePath;

// `line` is the construct's. Returns false, with nothing to free, if the loop stores no last value.
bool last_value_follow(LLVMValueRef parameter, unsigned line, LastValuePath *path);
void last_value_free(LastValuePath *path);

// The store that puts a parameter in its variable, or NULL.
LLVMValueRef last_value_initial_store(LLVMValueRef parameter);
// `value` was loaded, and perhaps converted. Gives the address, or NULL.
LLVMValueRef last_value_source(LLVMValueRef value);
// The variable that a store writes, or writes a part of, and its type.
LLVMValueRef last_value_destination(LLVMValueRef store, LLVMTypeRef *type);
// The first store to a local variable, or NULL.
LLVMValueRef last_value_first_store(LLVMValueRef variable);
