// The line of the user's program that an instruction comes from.
#pragma once

#include "base/text.h"
#include "passes/ir.h"

// "file:line" of the innermost frame that is the user's, looking through the functions of system
// headers that were inlined. Empty if there is none.
Text source_line_of_user(LLVMValueRef instruction);
// The same, or else the line in a system header. Empty if the instruction has no line at all.
Text source_line_of(LLVMValueRef instruction);
