// What code can reach, through calls and through the addresses that it or its data hold.
#pragma once

#include "passes/ir.h"

typedef struct {
  Table *reached;       // the functions, variables and other constants
  uint64_t shared_size; // of the variables in shared memory
  uint64_t local_size;  // of all the functions' frames, as far as it is fixed
} Footprint;

Footprint footprint_of(LLVMModuleRef module, const LLVMValueRef *roots, size_t count);
void footprint_destroy(Footprint *footprint);

// 0 if the size of that alloca is not a constant.
uint64_t fixed_size_of(LLVMValueRef allocation);

enum { SHARED_ADDRESS_SPACE = 3 };

static inline bool is_shared_variable(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) &&
         LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == SHARED_ADDRESS_SPACE;
}

static inline uint64_t size_of_type(LLVMModuleRef module, LLVMTypeRef type) {
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
}

// LLVM 19 marks NVIDIA's kernels with an annotation, and not with their convention.
bool is_kernel(LLVMValueRef function);
