// Builds code in which the threads of a parallel region work together, from calls that libomp and
// the device runtime both have. `ident` is the first argument of any call of the runtime nearby.
#pragma once

#include "passes/ir.h"

LLVMValueRef team_is_primary(LLVMValueRef place, LLVMValueRef ident);
void team_barrier(LLVMValueRef place, LLVMValueRef ident);
// Returns the `value` of the one thread in which `is_source` holds. It includes barriers.
LLVMValueRef team_broadcast(LLVMValueRef place, LLVMValueRef ident, LLVMValueRef value,
                            LLVMValueRef is_source);

// Skips the code from `first` up to `end`, which uses none of its values, unless `condition` holds.
void run_only_if(LLVMValueRef condition, LLVMValueRef first, LLVMValueRef end);
