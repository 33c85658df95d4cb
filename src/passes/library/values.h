// Small things that several of this folder's passes do with values.
#pragma once

#include "passes/ir.h"

// A variable in the frame of the function of `instruction`, as a plain pointer. It moves the
// builder.
LLVMValueRef temporary_for(LLVMValueRef instruction, LLVMTypeRef type);

// Gives the uses of `function` to the one that is called `name`, and deletes it. That one is
// declared if need be. `name` may be the function's own.
void redirect_function(LLVMValueRef function, const char *name);

// Whether it is an atomic access of memory.
bool is_atomic(LLVMValueRef instruction);

// Whether fast math lets this instruction's result be approximate.
bool may_approximate(LLVMValueRef instruction);
// The same for every call of `function`.
bool may_always_approximate(LLVMValueRef function);

// What `instruction` computes from `operands`, which are scalars. The builder stands before it.
typedef LLVMValueRef LowerScalar(LLVMValueRef instruction, LLVMValueRef *operands,
                                 LLVMTypeRef result);
// Replaces an instruction of `count` operands, at most two, whose type is a scalar, a vector, or a
// struct of either.
void lower_each_element(LLVMValueRef instruction, unsigned count, LowerScalar *lower);

// A vector's element type, or else the type itself.
LLVMTypeRef scalar_type(LLVMTypeRef type);

static inline bool is_of_kind(LLVMTypeRef type, LLVMTypeKind kind) {
  return LLVMGetTypeKind(type) == kind;
}
