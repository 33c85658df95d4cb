// Which functions may come to run an instruction of some kind.
#pragma once

#include "passes/ir.h"

typedef enum {
  THROUGH_CALLS,
  THROUGH_ADDRESSES, // also by taking a function's address, as the maker of a task or region does
} TraitReach;

// The functions that hold an instruction that `matches`, or that reach such a function. The caller
// frees the table.
Table *traits_find(LLVMModuleRef module, bool (*matches)(LLVMValueRef instruction),
                   TraitReach reach);

// What a call or an invoke calls, or NULL for any other value.
LLVMValueRef traits_called_value(LLVMValueRef value);
