// What a thread may meet on its way through a function.
#pragma once

#include "passes/ir.h"

typedef bool InstructionTest(LLVMValueRef instruction);

// Whether one that is wanted can come, from `start` on, before any other that bars the way.
bool can_reach(LLVMValueRef start, InstructionTest *is_wanted, InstructionTest *bars_way);
// The same from the function's start.
bool can_start_with(LLVMValueRef function, InstructionTest *is_wanted, InstructionTest *bars_way);
