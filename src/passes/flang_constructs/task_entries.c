// Gives a task's entry the type that the runtime calls it with. flang's returns nothing, and lacks
// the task if it shares no variable. In PTX an indirect call must match its callee's prototype.
//
//   __kmpc_omp_task_alloc(..., @body)   ->   __kmpc_omp_task_alloc(..., @entry)
//                                            define i32 @entry(%id, %task) { @body(...); ret 0 }
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "passes/task_calls.h"

static void adapt_entry(LLVMValueRef allocation) {
  LLVMTypeRef parameters[] = {ir_int_type(32), ir_pointer_type()};
  LLVMTypeRef type = LLVMFunctionType(ir_int_type(32), parameters, COUNT_OF(parameters), false);
  LLVMValueRef body = LLVMIsAFunction(LLVMGetOperand(allocation, TASK_ENTRY_ARGUMENT));
  if (!body || LLVMGlobalGetValueType(body) == type) return;
  LLVMValueRef entry = ir_add_helper(body, "task_entry", type);
  LLVMValueRef arguments[] = {LLVMGetParam(entry, 0), LLVMGetParam(entry, 1)};
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(entry));
  ir_call_function(builder, body, arguments, LLVMCountParams(body));
  LLVMBuildRet(builder, ir_int32(0));
  LLVMSetOperand(allocation, TASK_ENTRY_ARGUMENT, entry);
}

void pass_task_entries(LLVMModuleRef module) {
  Values allocations = ir_calls_of(module, "__kmpc_omp_task_alloc");
  FOR_EACH (allocation, &allocations) adapt_entry(*allocation);
  VECTOR_FREE(&allocations);
}
