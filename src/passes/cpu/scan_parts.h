// Finds the parts of the code that clang writes for a worksharing loop with a scan. A first loop
// stores each iteration's value in a buffer, a prefix loop combines those in place, a second loop
// reads them, and the last is copied to the original variable.
#pragma once

#include "passes/ir.h"

// for (distance = 1, k = 0; k != ceil(log2(count)); distance *= 2, k++)
//   for (index = count - 1; index >= distance; index--) buffer[index] op= buffer[index - distance]
typedef struct {
  LLVMValueRef count, distance, index;
  LLVMValueRef entry_branch, repeat_branch; // into the inner loop, and round the outer one
} PrefixLoop;

// `logarithm` is a call of llvm.log2. Returns whether it belongs to such a loop.
bool scan_find_prefix_loop(LLVMValueRef logarithm, PrefixLoop *loop);

// The alloca whose element the value addresses, through the captures of regions; or NULL.
LLVMValueRef scan_buffer_of(LLVMValueRef element);

// The copy of a buffer's last element to the original variable, which lies in one block.
typedef struct {
  LLVMValueRef buffer, element, original, last_write;
} FinalCopy;

// Returns false unless it is a plain copy of bytes.
bool scan_find_final_copy(LLVMValueRef buffer, FinalCopy *copy);
