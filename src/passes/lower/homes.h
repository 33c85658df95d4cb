// The places other than the stack that a local variable can have. A variable is a fixed alloca,
// which the move deletes.
#pragma once

#include "passes/ir.h"
#include "passes/own_release.h"

// A GPU sets this much stack aside for every thread that it can hold. AMD's frames end at 128 KiB.
enum { LARGEST_ON_STACK = 120 * KIB };

// One copy for the team, so its function must be a kernel.
void move_to_shared_memory(LLVMValueRef variable);
// A copy for each call of its function: on the runtime's stack in shared memory if it is small, and
// else on the heap.
void move_to_reachable_memory(LLVMValueRef variable);
void move_to_heap(LLVMValueRef variable);

// Gives the uses of `parameter`, which points at a `type` on the stack, to a new variable.
void copy_to_variable(LLVMValueRef parameter, LLVMTypeRef type, bool is_result);

static inline bool is_variable_array(LLVMValueRef instruction) {
  return LLVMIsAAllocaInst(instruction) && !ir_is_fixed_variable(instruction);
}

// All of the function's arrays of variable length, which live as long there as on its stack.
void move_arrays_to_heap(LLVMValueRef function);
// The same for those that do not fit in a few KiB of its frame.
void move_large_arrays_to_heap(LLVMValueRef function);
// Marks a function that needs that. Fortran's programs count on large automatic arrays.
#define LARGE_ARRAYS_ATTRIBUTE "ferry-large-arrays"

// Whether this release's code generators can make room for them on the stack.
#define STACK_HOLDS_VARIABLE_ARRAYS (OWN_RELEASE->has_mature_gpu_code)
