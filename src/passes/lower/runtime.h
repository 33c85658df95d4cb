// The device runtime's functions that lowering adds calls of. Nothing else calls them, so they are
// held from when `runtime` runs until the last has been inlined.
#pragma once

#include "passes/ir.h"

// Of a function in which a thread may wait for others: see analysis/waits.h.
#define WAITS_ATTRIBUTE "ferry-waits"

// Inlines the calls that were added, and drops what is then unused.
void runtime_release(LLVMModuleRef module);
