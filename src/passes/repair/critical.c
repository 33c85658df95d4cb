// Sends only a warp's active lanes through a critical section in turn. clang gives a turn to each
// thread of the block, and so for one section inside another to each pair of them.
//
//   %lanes = call @__kmpc_warp_active_thread_mask()
//   for (turn = 0; turn < @__kmpc_get_hardware_num_threads_in_block(); turn++)
//     ... @__kmpc_syncwarp(%lanes)
// becomes
//   for (turn = @__ferry_first_thread_of(%lanes); turn < @__ferry_thread_after(%lanes); turn++)
//     ... @__ferry_end_turn(%lanes)
#include "passes/ir.h"
#include "passes/pipeline.h"

static void shorten(LLVMValueRef lanes) {
  LLVMValueRef thread = LLVMGetNextInstruction(lanes);
  if (!ir_calls(thread, "__kmpc_get_hardware_thread_id_in_block")) return;
  LLVMValueRef end = LLVMGetNextInstruction(thread);
  if (!ir_calls(end, "__kmpc_get_hardware_num_threads_in_block")) return;
  LLVMValueRef start = LLVMIsAStoreInst(LLVMGetNextInstruction(end));
  if (!start || LLVMGetOperand(start, 0) != ir_int32(0)) return;
  LLVMBuilderRef builder = ir_before(end);
  LLVMSetOperand(start, 0, ir_call(builder, ir_int_type(32), "__ferry_first_thread_of", &lanes, 1));
  ir_replace(end, ir_call(builder, ir_int_type(32), "__ferry_thread_after", &lanes, 1));
  EACH_USE (use, lanes) {
    LLVMValueRef sync = LLVMGetUser(use);
    if (!ir_calls(sync, "__kmpc_syncwarp")) continue;
    ir_call(ir_before(sync), ir_void_type(), "__ferry_end_turn", &lanes, 1);
    LLVMInstructionEraseFromParent(sync);
  }
}

void pass_critical(LLVMModuleRef module) {
  Values masks = ir_calls_of(module, "__kmpc_warp_active_thread_mask");
  FOR_EACH (lanes, &masks) shorten(*lanes);
  VECTOR_FREE(&masks);
}
