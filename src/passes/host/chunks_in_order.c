// Has libomp deal out in order the chunks of a dynamic loop that needs to know its last.
//
//   __kmpc_dispatch_init_4(_, _, nonmonotonic | dynamic, ...)   ->   monotonic | dynamic
#include "passes/analysis/last_chunk.h"
#include "passes/pipeline.h"

enum { SCHEDULE = 2, MONOTONIC = 1 << 29, NONMONOTONIC = 1 << 30 };

void pass_chunks_in_order(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    if (!asks_for_last(function)) continue;
    EACH_INSTRUCTION (call, function) {
      if (!ir_calls(call, "__kmpc_dispatch_init")) continue;
      LLVMValueRef schedule = LLVMIsAConstantInt(LLVMGetOperand(call, SCHEDULE));
      if (schedule && (LLVMConstIntGetZExtValue(schedule) & NONMONOTONIC))
        LLVMSetOperand(call, SCHEDULE,
                       ir_int32(LLVMConstIntGetZExtValue(schedule) ^ (NONMONOTONIC | MONOTONIC)));
    }
  }
}
