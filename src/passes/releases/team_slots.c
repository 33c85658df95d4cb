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

static void restate(LLVMValueRef call) {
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
