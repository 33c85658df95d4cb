// Gives a parallel region whose `if` clause is false one thread, in place of serializing it. Inside
// a serialized region libomp miscounts the teams, so a `distribute` loop there would lose
// iterations.
//
//   call @__kmpc_fork_call_if(ptr @place, i32 1, ptr @body, i32 %condition, ptr %captures)
// becomes
//   call @__kmpc_push_num_threads(ptr @place, i32 %thread, i32 %condition == 0)
//   call @__kmpc_fork_call(ptr @place, i32 1, ptr @body, ptr %captures)
//
// libomp ignores a request for no threads, which leaves that of a `num_threads` clause standing.
#include "passes/ir.h"
#include "passes/pipeline.h"

enum { PLACE, CAPTURE_COUNT, BODY, CONDITION, CAPTURES };

static LLVMValueRef declare_fork(LLVMModuleRef module, LLVMTypeRef type) {
  LLVMValueRef known = LLVMGetNamedFunction(module, "__kmpc_fork_call");
  return known ? known : LLVMAddFunction(module, "__kmpc_fork_call", type);
}

static void fork_always(LLVMValueRef call) {
  LLVMBuilderRef builder = ir_before(call);
  LLVMTypeRef number = ir_int_type(32), pointer = ir_pointer_type();
  LLVMValueRef place = LLVMGetOperand(call, PLACE);
  LLVMValueRef is_false = LLVMBuildIsNull(builder, LLVMGetOperand(call, CONDITION), "");
  LLVMValueRef thread = ir_call(builder, number, "__kmpc_global_thread_num", ARGUMENTS(place));
  ir_call(builder, ir_void_type(), "__kmpc_push_num_threads",
          ARGUMENTS(place, thread, LLVMBuildZExt(builder, is_false, number, "")));
  LLVMTypeRef type =
      LLVMFunctionType(ir_void_type(), (LLVMTypeRef[]){pointer, number, pointer}, 3, true);
  LLVMBuildCall2(builder, type, declare_fork(ir_module_of(call), type),
                 ARGUMENTS(place, LLVMGetOperand(call, CAPTURE_COUNT), LLVMGetOperand(call, BODY),
                           LLVMGetOperand(call, CAPTURES)),
                 "");
  LLVMInstructionEraseFromParent(call);
}

void pass_conditional_regions(LLVMModuleRef module) {
  Values calls = ir_calls_of(module, "__kmpc_fork_call_if");
  FOR_EACH (call, &calls) fork_always(*call);
  VECTOR_FREE(&calls);
}
