// The places other than the stack that a local variable can have. Each function here takes an
// alloca, and deletes it.
#pragma once

#include "passes/ir.h"

// A GPU sets this much stack aside for every thread that it can hold. AMD's frames end at 128 KiB.
enum { LARGEST_ON_STACK = 120 * KIB };

// One copy for the team, so its function must be a kernel.
void move_to_shared_memory(LLVMValueRef variable);
// A copy for each call of its function: on the runtime's stack in shared memory if it is small, and
// else on the heap.
void move_to_reachable_memory(LLVMValueRef variable);
void move_to_heap(LLVMValueRef variable);
