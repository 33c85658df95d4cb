// Removes the loop over a chunk of one iteration, which is how clang shares a loop among a team's
// threads. The optimizer does not always see that it runs once, and then cannot unroll the loop
// over the chunks.
//
//   for (lower = thread; lower <= last; lower += threads)         for (...)
//     for (i = lower; i <= lower; i++) body(i);              ->     body(lower);
#include "passes/normalize/static_loops.h"
#include "passes/pipeline.h"

static LLVMValueRef store_of(LLVMValueRef value) {
  LLVMValueRef store = LLVMIsAStoreInst(LLVMGetNextInstruction(value));
  return store && LLVMGetOperand(store, 0) == value ? store : NULL;
}

// The jump back after `counter += 1`, which starts with `load`; else NULL.
static LLVMValueRef jump_after_step(LLVMValueRef load) {
  LLVMValueRef sum = LLVMGetNextInstruction(load);
  if (LLVMGetInstructionOpcode(sum) != LLVMAdd || LLVMGetOperand(sum, 0) != load ||
      LLVMGetOperand(sum, 1) != LLVMConstInt(LLVMTypeOf(sum), 1, false))
    return NULL;
  LLVMValueRef store = store_of(sum);
  if (!store || LLVMGetOperand(store, 1) != LLVMGetOperand(load, 0)) return NULL;
  LLVMValueRef jump = LLVMGetNextInstruction(store);
  return ir_is_jump(jump) ? jump : NULL;
}

static void leave_after_one(LLVMValueRef counter) {
  EACH_USE (use, counter) {
    LLVMValueRef jump =
        LLVMIsALoadInst(LLVMGetUser(use)) ? jump_after_step(LLVMGetUser(use)) : NULL;
    LLVMValueRef test = jump ? LLVMGetBasicBlockTerminator(LLVMGetSuccessor(jump, 0)) : NULL;
    if (!ir_is_branch(test)) continue;
    LLVMBuildBr(ir_before(jump), LLVMGetSuccessor(test, 1));
    LLVMInstructionEraseFromParent(jump);
  }
}

// The counter is the variable that gets the lower bound.
static void flatten(LLVMValueRef loop) {
  EACH_USE (use, LLVMGetOperand(loop, LOOP_LOWER)) {
    LLVMValueRef store = LLVMIsALoadInst(LLVMGetUser(use)) ? store_of(LLVMGetUser(use)) : NULL;
    if (store && LLVMGetOperand(store, 1) != LLVMGetOperand(loop, LOOP_UPPER))
      leave_after_one(LLVMGetOperand(store, 1));
  }
}

void pass_single_iterations(LLVMModuleRef module) {
  if (!ir_is_from(module, "clang")) return;
  EACH_FUNCTION (function, module) {
    Values loops = {0};
    EACH_INSTRUCTION (call, function)
      if (ir_calls(call, THREADS_LOOP) && deals_single_iterations(call)) values_add(&loops, call);
    FOR_EACH (loop, &loops) flatten(*loop);
    VECTOR_FREE(&loops);
  }
}
