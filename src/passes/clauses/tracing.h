// Follows values through clang's unoptimized IR, in which each passes through a variable, and whose
// blocks are in the order of the source.
#pragma once

#include "passes/ir.h"

// These go on into the neighbouring block, and return NULL at the function's end.
LLVMValueRef next_in_function(LLVMValueRef instruction);
LLVMValueRef previous_in_function(LLVMValueRef instruction);
// False if they are in different functions.
bool comes_before(LLVMValueRef first, LLVMValueRef second);

// NULL if `value` is NULL or has not exactly one use.
LLVMValueRef only_user(LLVMValueRef value);
// False if `value` is NULL or no instruction.
bool has_opcode(LLVMValueRef value, LLVMOpcode opcode);
LLVMValueRef without_space_cast(LLVMValueRef address);

// What an outlined function gets for `parameter`, in the function that starts it, or NULL.
LLVMValueRef captured_value(LLVMValueRef parameter);
// What `value` is a copy of, through variables that are set once and through captures.
LLVMValueRef source_of(LLVMValueRef value);
// Computes `value` before `place`, which comes earlier in its function or in one that has started
// that. Returns NULL if it would take a call or a branch.
LLVMValueRef compute_earlier(LLVMValueRef value, LLVMValueRef place);
