// Has a variant whose count is in device memory run the kernel's own code, on the grid that it was
// given, if that count is more than the host has guessed. It has done nothing until then.
//
//   call @__ferry_bail_out_if(i1 %is_more)   ->   if (%is_more) { the kernel, inlined; return }
#include "passes/pipeline.h"
#include "passes/variants/variant.h"

static LLVMValueRef add_call_of_kernel(LLVMValueRef variant) {
  LLVMValueRef kernel = LLVMGetNamedFunction(LLVMGetGlobalParent(variant), kernel_name_of(variant));
  LLVMValueRef arguments[LLVMCountParams(variant) + 1];
  LLVMGetParams(variant, arguments);
  LLVMBuilderRef builder = ir_at_end(ir_add_block(variant));
  LLVMValueRef call = ir_call_function(builder, kernel, arguments, LLVMCountParams(kernel));
  LLVMBuildRetVoid(builder);
  return call;
}

static void expand(LLVMValueRef bail_out) {
  LLVMValueRef call = add_call_of_kernel(ir_function_of(bail_out));
  LLVMBasicBlockRef before = LLVMGetInstructionParent(bail_out), rest = ir_split_before(bail_out);
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
  ir_replace(jump, LLVMBuildCondBr(ir_before(jump), LLVMGetOperand(bail_out, 0),
                                   LLVMGetInstructionParent(call), rest));
  LLVMInstructionEraseFromParent(bail_out);
  if (!ir_inline(call)) ir_die_at(call, error_new(ERROR_INVALID, "its kernel cannot be inlined"));
}

void pass_bail_outs(LLVMModuleRef module) {
  Values bail_outs = ir_calls_of(module, BAIL_OUT_CALL);
  FOR_EACH (bail_out, &bail_outs) expand(*bail_out);
  VECTOR_FREE(&bail_outs);
}
