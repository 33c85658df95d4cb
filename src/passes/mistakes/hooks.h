// What the passes of this folder share in calling wire/check_hooks.h.
#pragma once

#include "passes/ir.h"

// The calls of an intrinsic such as "llvm.lifetime.end" for an alloca, for the caller to free.
Values hooks_markers_of(LLVMValueRef variable, const char *marker);
// The returns of a function, for the caller to free.
Values hooks_exits_of(LLVMValueRef function);
// Tells the checker wherever the life of an alloca of `size` bytes ends.
void hooks_tell_ends(LLVMValueRef variable, LLVMValueRef size);
