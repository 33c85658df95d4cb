// Loops of a single block, which is what the optimizer leaves of an inner loop with no real branch.
#pragma once

#include "passes/ir.h"

static inline bool is_inner_loop(LLVMBasicBlockRef block) {
  LLVMValueRef latch = LLVMGetBasicBlockTerminator(block);
  return ir_is_branch(latch) &&
         (LLVMGetSuccessor(latch, 0) == block) != (LLVMGetSuccessor(latch, 1) == block);
}
