// What the host does with a variable after a target construct, in code as clang's front end has
// written it. `start` is the construct's launch, or the allocation of its task.
#pragma once

#include "passes/ir.h"

// Nothing can read the value that the variable has at `start`, but for `idle_loads`.
bool later_use_is_none(LLVMValueRef variable, LLVMValueRef start, const Table *idle_loads);
// The function may go on to read that value, other than to hand it to a target construct.
bool later_use_reads(LLVMValueRef variable, LLVMValueRef start);
// It may, or other functions can reach the variable.
bool later_use_may_see(LLVMValueRef variable, LLVMValueRef start);
// The function waits for the task before it assigns the variable or lets it go out of scope. A
// function that it calls is taken to wait only if the variable is read.
bool later_use_awaits(LLVMValueRef variable, LLVMValueRef start);
