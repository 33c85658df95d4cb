// Removes the saving and restoring of a stack that never grows, after which ptxas's code uses wrong
// addresses. flang puts those round a block, and they stay when its variables are in the frame.
//
//   %mark = call @llvm.stacksave()  ...  call @llvm.stackrestore(%mark)   ->   ...
#include "passes/ir.h"
#include "passes/pipeline.h"

static bool grows_stack(LLVMValueRef function) {
  EACH_INSTRUCTION (at, function)
    if (LLVMIsAAllocaInst(at) && !ir_is_fixed_variable(at)) return true;
  return false;
}

static void remove_marks(LLVMValueRef function) {
  EACH_INSTRUCTION (at, function) {
    if (ir_calls(at, "llvm.stackrestore"))
      LLVMInstructionEraseFromParent(at);
    else if (ir_calls(at, "llvm.stacksave"))
      ir_replace(at, LLVMGetPoison(LLVMTypeOf(at)));
  }
}

void pass_idle_stack_marks(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (!grows_stack(function)) remove_marks(function);
}
