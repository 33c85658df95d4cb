// Sends only a warp's active lanes through a critical section in turn. clang gives a turn to each
// thread of the block, and so for one section inside another to each pair of them.
//
//   %lanes = call @__kmpc_warp_active_thread_mask()
//   for (turn = 0; turn < @__kmpc_get_hardware_num_threads_in_block(); turn++)
// becomes
//   for (turn = @__ferry_first_thread_of(%lanes); turn < @__ferry_thread_after(%lanes); turn++)
//
// On an NVIDIA GPU each thread has only its own turn, for the reason in device/lockstep.h. The
// simulator keeps the turns, since it would spend its time on the lanes that wait for the lock.
#include "passes/ir.h"
#include "passes/pipeline.h"

static void take_own_turn(LLVMValueRef lanes, LLVMValueRef thread, LLVMValueRef start,
                          LLVMValueRef end) {
  LLVMSetOperand(start, 0, thread);
  ir_replace(end, LLVMBuildNSWAdd(ir_before(end), thread, ir_int32(1), ""));
  EACH_USE (use, lanes)
    if (ir_calls(LLVMGetUser(use), "__kmpc_syncwarp"))
      LLVMInstructionEraseFromParent(LLVMGetUser(use));
}

static void take_turns(LLVMValueRef lanes, LLVMValueRef start, LLVMValueRef end) {
  LLVMBuilderRef builder = ir_before(end);
  LLVMSetOperand(start, 0, ir_call(builder, ir_int_type(32), "__ferry_first_thread_of", &lanes, 1));
  ir_replace(end, ir_call(builder, ir_int_type(32), "__ferry_thread_after", &lanes, 1));
}

static void shorten(LLVMValueRef lanes) {
  LLVMValueRef thread = LLVMGetNextInstruction(lanes);
  if (!ir_calls(thread, "__kmpc_get_hardware_thread_id_in_block")) return;
  LLVMValueRef end = LLVMGetNextInstruction(thread);
  if (!ir_calls(end, "__kmpc_get_hardware_num_threads_in_block")) return;
  LLVMValueRef start = LLVMIsAStoreInst(LLVMGetNextInstruction(end));
  if (!start || LLVMGetOperand(start, 0) != ir_int32(0)) return;
  if (ir_is_for_real_nvidia(ir_function_of(lanes)))
    take_own_turn(lanes, thread, start, end);
  else
    take_turns(lanes, start, end);
}

void pass_critical(LLVMModuleRef module) {
  Values masks = ir_calls_of(module, "__kmpc_warp_active_thread_mask");
  FOR_EACH (lanes, &masks) shorten(*lanes);
  VECTOR_FREE(&masks);
}
