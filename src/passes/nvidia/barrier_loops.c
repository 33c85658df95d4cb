// Hides the counters of a loop that has a barrier from LLVM's strength reduction. That would keep a
// counter for each address across the barriers, and such a loop's speed depends on how many teams
// fit in the registers. The casts make no instruction.
//
//   %i = phi i32 ...   ->   %i = phi i32 ...
//   use %i                  use (extractelement (bitcast %i to <1 x i32>), 0)
#include "passes/ir.h"
#include "passes/pipeline.h"

static bool has_barrier(LLVMBasicBlockRef block) {
  EACH_IN_BLOCK (at, block)
    if (ir_calls(at, "llvm.nvvm.barrier")) return true;
  return false;
}

// The loop is what leads to `latch` without passing `header`.
static bool loop_has_barrier(LLVMBasicBlockRef header, LLVMBasicBlockRef latch) {
  Table *is_seen = table_new();
  Values pending = {0};
  values_add(&pending, LLVMBasicBlockAsValue(latch));
  table_set(is_seen, header, true);
  bool is_found = has_barrier(header);
  while (pending.count && !is_found) {
    LLVMValueRef label = pending.items[--pending.count];
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(label);
    if (table_get(is_seen, block)) continue;
    table_set(is_seen, block, true);
    is_found = has_barrier(block);
    EACH_USE (use, label) {
      LLVMValueRef branch = LLVMIsAInstruction(LLVMGetUser(use));
      if (branch) values_add(&pending, LLVMBasicBlockAsValue(LLVMGetInstructionParent(branch)));
    }
  }
  VECTOR_FREE(&pending);
  table_free(is_seen);
  return is_found;
}

// The optimizer may have moved the step into both arms of a branch, and merged them in a phi.
static bool is_step_of(LLVMValueRef value, LLVMValueRef counter, bool may_merge) {
  if (may_merge && LLVMIsAPHINode(value))
    return is_step_of(LLVMGetIncomingValue(value, 0), counter, false);
  return LLVMIsABinaryOperator(value) && LLVMGetInstructionOpcode(value) == LLVMAdd &&
         (LLVMGetOperand(value, 0) == counter || LLVMGetOperand(value, 1) == counter);
}

static bool counts_loop_with_barrier(LLVMValueRef phi) {
  if (LLVMGetTypeKind(LLVMTypeOf(phi)) != LLVMIntegerTypeKind) return false;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (is_step_of(LLVMGetIncomingValue(phi, i), phi, true))
      return loop_has_barrier(LLVMGetInstructionParent(phi), LLVMGetIncomingBlock(phi, i));
  return false;
}

static void hide(LLVMValueRef counter) {
  LLVMValueRef start = counter;
  while (LLVMIsAPHINode(start)) start = LLVMGetNextInstruction(start);
  LLVMBuilderRef builder = ir_before(start);
  LLVMValueRef vector =
      LLVMBuildBitCast(builder, counter, LLVMVectorType(LLVMTypeOf(counter), 1), "");
  LLVMReplaceAllUsesWith(counter, LLVMBuildExtractElement(builder, vector, ir_int32(0), ""));
  LLVMSetOperand(vector, 0, counter);
}

void pass_barrier_loops(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (at, function)
      if (LLVMIsAPHINode(at) && counts_loop_with_barrier(at)) hide(at);
}
