// Plain computation: host code that cannot tell whether a kernel has finished, and tells nobody
// else that it has.
#pragma once

#include "passes/ir.h"

// The function that a call or an invoke names with its own type, or NULL.
LLVMValueRef named_callee(LLVMValueRef instruction);

// `known` starts empty, and keeps what has been found out about functions.
bool is_plain(Table *known, LLVMValueRef instruction);
