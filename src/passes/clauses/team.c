#include "passes/clauses/team.h"

static LLVMValueRef global_thread(LLVMBuilderRef builder, LLVMValueRef ident) {
  return ir_call(builder, ir_int_type(32), "__kmpc_global_thread_num", ARGUMENTS(ident));
}

// To ask for the thread's number would tell the CPU device that the region counts on its size.
LLVMValueRef team_is_primary(LLVMValueRef place, LLVMValueRef ident) {
  LLVMBuilderRef builder = ir_before(place);
  LLVMValueRef thread = global_thread(builder, ident);
  LLVMValueRef is_primary = LLVMBuildIsNotNull(
      builder, ir_call(builder, ir_int_type(32), "__kmpc_master", ARGUMENTS(ident, thread)), "");
  LLVMValueRef end =
      ir_call(builder, ir_void_type(), "__kmpc_end_master", ARGUMENTS(ident, thread));
  run_only_if(is_primary, end, place);
  return is_primary;
}

static void call_together(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments,
                          size_t count) {
  LLVMValueRef callee = ir_callee(ir_call(builder, ir_void_type(), name, arguments, count));
  ir_add_attribute(callee, "convergent");
  ir_add_attribute(callee, "nounwind");
}

void team_barrier(LLVMValueRef place, LLVMValueRef ident) {
  LLVMBuilderRef builder = ir_before(place);
  call_together(builder, "__kmpc_barrier", ARGUMENTS(ident, global_thread(builder, ident)));
}

static LLVMValueRef add_assignment(LLVMValueRef parent, LLVMTypeRef type) {
  LLVMTypeRef parameters[] = {ir_pointer_type(), ir_pointer_type()};
  LLVMValueRef assign = ir_add_helper(
      parent, "assign", LLVMFunctionType(ir_void_type(), parameters, COUNT_OF(parameters), false));
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(assign));
  LLVMBuildStore(builder, LLVMBuildLoad2(builder, type, LLVMGetParam(assign, 1), ""),
                 LLVMGetParam(assign, 0));
  LLVMBuildRetVoid(builder);
  return assign;
}

LLVMValueRef team_broadcast(LLVMValueRef place, LLVMValueRef ident, LLVMValueRef value,
                            LLVMValueRef is_source) {
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMValueRef copy = ir_add_variable(ir_function_of(place), type);
  LLVMValueRef assign = add_assignment(ir_function_of(place), type);
  LLVMValueRef size = ir_int64(ir_size_of(ir_module_of(place), type));
  LLVMBuilderRef builder = ir_before(place);
  LLVMBuildStore(builder, value, copy);
  LLVMValueRef thread = global_thread(builder, ident);
  LLVMValueRef has_value = LLVMBuildZExt(builder, is_source, ir_int_type(32), "");
  call_together(builder, "__kmpc_copyprivate",
                ARGUMENTS(ident, thread, size, copy, assign, has_value));
  return LLVMBuildLoad2(builder, type, copy, "");
}

void run_only_if(LLVMValueRef condition, LLVMValueRef first, LLVMValueRef end) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(first);
  LLVMBasicBlockRef inside = ir_split_before(first), after = ir_split_before(end);
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
  LLVMBuildCondBr(ir_before(jump), condition, inside, after);
  LLVMInstructionEraseFromParent(jump);
}
