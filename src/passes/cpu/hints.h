// Tells the CPU device's runtime what a pass has learned about a construct.
#pragma once

#include "passes/ir.h"
#include "wire/cpu_hints.h"

enum { FORK_BODY_ARGUMENT = 2 }; // of __kmpc_fork_call

// The hint and the flags in the ident_t that a runtime call passes first; 0 if that is no constant.
CpuHint hints_of(LLVMValueRef call);
uint64_t hints_flags_of(LLVMValueRef call);
// Makes the call pass a copy of its ident_t, with `hint`.
void hints_give(LLVMValueRef call, CpuHint hint);
