// Keeps a choice between a null pointer and a shared or local address generic. NVIDIA's code
// generator would convert the null to that address space and back, after which it is not null.
//
//   select i1 %c, ptr null, ptr %shared   ->   select i1 %c, ptr (freeze ptr null), ptr %shared
#include "passes/ir.h"
#include "passes/pipeline.h"

static void hide_nulls(LLVMValueRef choice) {
  for (int i = 0, count = LLVMGetNumOperands(choice); i < count; i++) {
    LLVMValueRef operand = LLVMGetOperand(choice, i);
    if (!LLVMIsAConstantPointerNull(operand)) continue;
    LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(ir_function_of(choice)));
    LLVMValueRef hidden = LLVMBuildFreeze(ir_before(start), operand, "");
    // A phi must have one value for all of a block's edges.
    for (int other = i; other < count; other++)
      if (LLVMGetOperand(choice, other) == operand) LLVMSetOperand(choice, other, hidden);
  }
}

void pass_null_choices(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (at, function)
      if ((LLVMIsASelectInst(at) || LLVMIsAPHINode(at)) && LLVMTypeOf(at) == ir_pointer_type())
        hide_nulls(at);
}
