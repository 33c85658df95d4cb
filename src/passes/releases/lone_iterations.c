// Runs each team's share of a `teams loop` with one thread, if front_end/teams_loops.cpp has marked
// the loop. An iteration may then meet a construct that binds to the region which clang has put
// round it. A GPU keeps its threads: see normalize/distribute.c.
//
//   call @__kmpc_fork_call(%place, ...)   ->   call @__kmpc_push_num_threads(%place, %thread, i32
//   1)
//                                              call @__kmpc_fork_call(%place, ...)
#include "passes/normalize/static_loops.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

static void fork_one_thread(LLVMValueRef teams) {
  EACH_INSTRUCTION (fork, teams) {
    if (!ir_calls(fork, "__kmpc_fork_call")) continue;
    LLVMBuilderRef builder = ir_before(fork);
    LLVMValueRef place = LLVMGetOperand(fork, 0);
    LLVMValueRef thread =
        ir_call(builder, ir_int_type(32), "__kmpc_global_thread_num", ARGUMENTS(place));
    ir_call(builder, ir_void_type(), "__kmpc_push_num_threads",
            ARGUMENTS(place, thread, ir_int32(1)));
  }
}

void pass_lone_iterations(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (loop, function)
      if (is_marked_teams_loop(loop) && loop_has_schedule(loop, SCHEDULE_DISTRIBUTE))
        fork_one_thread(function);
}
