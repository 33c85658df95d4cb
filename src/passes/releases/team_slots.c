// Gives release 23's reduction among the teams the earlier releases' call. What it lacks of that
// one's arguments, Ferry does not use.
//
//   call @__kmpc_gpu_xteam_reduce_nowait(_, list, shuffle, gather, store, load, combine)
//
//   ->   call @__kmpc_nvptx_teams_reduce_nowait_v2(_, null, 0, 0, list, shuffle, gather, store,
//                                                  null, load, combine)
#include "passes/flang_constructs/team_turns.h"
#include "passes/pipeline.h"
#include "passes/repair/reductions.h"

enum { IDENT, LIST, SHUFFLE, GATHER, STORE, LOAD, COMBINE };

// The one direct call of `store` or `load`, which takes a record, a team and a list. NULL if none.
static LLVMValueRef direct_call_of(LLVMValueRef function) {
  EACH_USE (use, function)
    if (ir_callee(LLVMGetUser(use)) == function) return LLVMGetUser(use);
  return NULL;
}

// The values may go by way of a copy that those two fill and read. It has the compiler's layout of
// a record, which repair/records.c does not keep to, and Ferry's reduction has no need of it.
static void bypass_copy(LLVMValueRef call) {
  enum { OWN_LIST = 2 };
  LLVMValueRef store = direct_call_of(LLVMGetOperand(call, STORE));
  LLVMValueRef load = direct_call_of(LLVMGetOperand(call, LOAD));
  if (!store || !load) return;
  LLVMSetOperand(call, LIST, LLVMGetOperand(store, OWN_LIST));
  LLVMInstructionEraseFromParent(store);
  LLVMInstructionEraseFromParent(load);
}

static void restate(LLVMValueRef call) {
  bypass_copy(call);
  LLVMValueRef null = LLVMConstNull(ir_pointer_type());
  LLVMValueRef earlier =
      ir_call(ir_before(call), ir_int_type(32), TEAMS_REDUCTION,
              ARGUMENTS(LLVMGetOperand(call, IDENT), null, ir_int32(0), ir_int64(0),
                        LLVMGetOperand(call, LIST), LLVMGetOperand(call, SHUFFLE),
                        LLVMGetOperand(call, GATHER), LLVMGetOperand(call, STORE), null,
                        LLVMGetOperand(call, LOAD), LLVMGetOperand(call, COMBINE)));
  unsigned mark = ir_metadata_kind(UNFOLDED_MARK);
  LLVMSetMetadata(earlier, mark, LLVMGetMetadata(call, mark));
  ir_replace(call, earlier);
}

void pass_team_slots(LLVMModuleRef module) {
  Values calls = ir_calls_of(module, "__kmpc_gpu_xteam_reduce_nowait");
  FOR_EACH (call, &calls) restate(*call);
  VECTOR_FREE(&calls);
}
