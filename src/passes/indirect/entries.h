// Offload entries of Ferry's own, in the host's code. src/openmp/abi/register.c reads them.
#pragma once

#include "passes/ir.h"

LLVMValueRef entries_add_constant(LLVMModuleRef module, const char *name, LLVMValueRef value,
                                  LLVMLinkage linkage);
// An entry called `symbol` for the global `object`, of which a link keeps one.
void entries_add(LLVMModuleRef module, LLVMValueRef object, const char *symbol, uint32_t flags);
