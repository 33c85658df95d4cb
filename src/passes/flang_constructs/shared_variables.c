// Puts back on the stack the variables that flang 23 shares among a team, and drops the wrappers by
// which its workers would start a region. Lowering places each variable by its uses, and has its
// own way to start a region. The CPU device's threads can reach each other's stacks.
//
//   %x = call @__kmpc_alloc_shared(i64 8)                    %x = alloca [8 x i8]
//   call @__kmpc_parallel_60(..., @body, @wrapper, ...)  ->  call @__kmpc_parallel_60(..., null,
//   ...) call @__kmpc_free_shared(ptr %x, i64 8)
#include "passes/ir.h"
#include "passes/pipeline.h"

enum { PARALLEL_WRAPPER = 6, ALIGNMENT = 16 };

static void put_on_stack(LLVMValueRef allocation) {
  LLVMValueRef size = LLVMGetOperand(allocation, 0), variable;
  if (LLVMIsAConstantInt(size))
    variable = ir_add_alloca(ir_function_of(allocation),
                             LLVMArrayType2(ir_int_type(8), LLVMConstIntGetZExtValue(size)));
  else
    variable = LLVMBuildArrayAlloca(ir_before(allocation), ir_int_type(8), size, "");
  LLVMSetAlignment(variable, ALIGNMENT);
  ir_replace(allocation,
             LLVMBuildPointerCast(ir_before(allocation), variable, LLVMTypeOf(allocation), ""));
}

static void drop_wrapper(LLVMValueRef region) {
  LLVMValueRef operand = LLVMGetOperand(region, PARALLEL_WRAPPER);
  LLVMValueRef wrapper = LLVMIsAFunction(ir_without_casts(operand));
  LLVMSetOperand(region, PARALLEL_WRAPPER, LLVMConstNull(LLVMTypeOf(operand)));
  if (wrapper && !LLVMGetFirstUse(wrapper)) LLVMDeleteFunction(wrapper);
}

static void for_each_call(LLVMModuleRef module, const char *name, void change(LLVMValueRef)) {
  Values calls = ir_calls_of(module, name);
  FOR_EACH (call, &calls) change(*call);
  VECTOR_FREE(&calls);
}

void pass_shared_variables(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  for_each_call(module, "__kmpc_free_shared", LLVMInstructionEraseFromParent);
  for_each_call(module, "__kmpc_alloc_shared", put_on_stack);
  for_each_call(module, "__kmpc_parallel_60", drop_wrapper);
}
