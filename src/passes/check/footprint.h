// What code can reach, through calls and through the addresses that it or its data hold.
#pragma once

#include "passes/analysis/call_graph.h"

typedef struct {
  Table *reached;       // the functions, variables and other constants
  uint64_t shared_size; // of the variables in shared memory
  uint64_t local_size;  // of all the functions' frames, as far as it is fixed
} Footprint;

Footprint footprint_of(LLVMModuleRef module, const LLVMValueRef *roots, size_t count);
void footprint_destroy(Footprint *footprint);

// 0 if the size of that alloca is not a constant.
uint64_t fixed_size_of(LLVMValueRef allocation);
