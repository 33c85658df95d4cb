// Removes a barrier after which a parallel region does nothing. flang ends each `parallel do` with
// one, and lowering puts its own after a region wherever one is needed.
//
//   define @body(...) {                        define @body(...) {
//     ...; call @__kmpc_barrier(...); ret  ->    ...; ret
#include "passes/ir.h"
#include "passes/pipeline.h"

enum { PARALLEL_BODY = 5, LONGEST_WAY = 100 };

static bool is_last(LLVMValueRef instruction) {
  LLVMValueRef next = LLVMGetNextInstruction(instruction);
  for (int steps = 0; steps < LONGEST_WAY && !LLVMIsAReturnInst(next); steps++) {
    if (ir_is_jump(next))
      next = LLVMGetFirstInstruction(LLVMGetSuccessor(next, 0));
    else if (ir_calls(next, "__kmpc_global_thread_num") || ir_calls(next, "__kmpc_barrier"))
      next = LLVMGetNextInstruction(next);
    else
      return false;
  }
  return LLVMIsAReturnInst(next);
}

void pass_last_barriers(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  Values regions = ir_calls_of(module, "__kmpc_parallel_60");
  FOR_EACH (region, &regions) {
    EACH_INSTRUCTION (barrier, ir_without_casts(LLVMGetOperand(*region, PARALLEL_BODY)))
      if (ir_calls(barrier, "__kmpc_barrier") && is_last(barrier))
        LLVMInstructionEraseFromParent(barrier);
  }
  VECTOR_FREE(&regions);
}
