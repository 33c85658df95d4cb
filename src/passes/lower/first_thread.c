// Marks what only a team's first thread does in a parallel region: it alone combines a reduction's
// result with the original. A variable that regions change in no other way needs no shared memory.
//
//   if (__kmpc_nvptx_parallel_reduce_nowait_v2(...) == 1)   ->   the load and the store of `sum`
//     sum += own;                                                get !ferry.first
#include "passes/lower/kernel.h"
#include "passes/pipeline.h"
#include "passes/repair/reductions.h"

// Whether only the first thread takes the branch's first way.
static bool picks_first_thread(LLVMValueRef branch) {
  if (!ir_is_branch(branch)) return false;
  LLVMValueRef test = LLVMGetCondition(branch);
  return ir_calls(test, TEAMS_FOLD) ||
         (LLVMIsAICmpInst(test) && LLVMGetICmpPredicate(test) == LLVMIntEQ &&
          ir_calls(LLVMGetOperand(test, 0), THREADS_REDUCTION) &&
          LLVMGetOperand(test, 1) == ir_int32(1));
}

static Table *blocks_of_other_threads(LLVMValueRef function) {
  Table *reached = table_new();
  Values pending = {0};
  values_add(&pending, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
  while (pending.count) {
    LLVMValueRef branch = pending.items[--pending.count];
    if (table_get(reached, LLVMGetInstructionParent(branch))) continue;
    table_set(reached, LLVMGetInstructionParent(branch), true);
    for (unsigned way = picks_first_thread(branch) ? 1 : 0; way < LLVMGetNumSuccessors(branch);
         way++)
      values_add(&pending, LLVMGetBasicBlockTerminator(LLVMGetSuccessor(branch, way)));
  }
  VECTOR_FREE(&pending);
  return reached;
}

// Where the context changes, each thread may be the first of a team of its own.
static bool reduces_in_own_team(LLVMValueRef function) {
  bool reduces = false;
  EACH_INSTRUCTION (instruction, function) {
    if (ir_calls(instruction, SET_CONTEXT)) return false;
    reduces |= ir_calls(instruction, THREADS_REDUCTION) || ir_calls(instruction, TEAMS_FOLD);
  }
  return reduces;
}

void pass_first_thread(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    if (!reduces_in_own_team(function)) continue;
    Table *of_others = blocks_of_other_threads(function);
    EACH_INSTRUCTION (at, function)
      if (!table_get(of_others, LLVMGetInstructionParent(at)) &&
          (ir_accessed_address(at) || LLVMIsAMemIntrinsic(at)))
        mark_runner(at, BY_FIRST_THREAD);
    table_free(of_others);
  }
}
