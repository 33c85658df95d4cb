// Gives a function its own copy of each temporary that clang 22 has put in another function's
// frame. That happens in the function that combines a reduction, as for a product of complex
// numbers.
//
//   define void @region() { %t = alloca { float, float } ... }
//   define void @combine() { store [2 x i32] %product, ptr %t ... }
//   ->   define void @combine() { %t = alloca { float, float }
//                                 store [2 x i32] %product, ptr %t ... }
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <llvm-c/DebugInfo.h>

static bool is_temporary(LLVMValueRef value) {
  if (LLVMIsAAddrSpaceCastInst(value)) return is_temporary(LLVMGetOperand(value, 0));
  return LLVMIsAAllocaInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0));
}

// `copies` holds those that `function` has already.
static LLVMValueRef copy_for(LLVMValueRef function, LLVMValueRef temporary, Table *copies) {
  LLVMValueRef copy = (LLVMValueRef)table_get(copies, temporary);
  if (copy) return copy;
  LLVMValueRef next = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  copy = LLVMInstructionClone(temporary);
  if (LLVMIsAAddrSpaceCastInst(temporary)) {
    LLVMValueRef variable = copy_for(function, LLVMGetOperand(temporary, 0), copies);
    LLVMSetOperand(copy, 0, variable);
    next = LLVMGetNextInstruction(variable);
  }
  LLVMInsertIntoBuilder(ir_before(next), copy);
  LLVMInstructionSetDebugLoc(copy, NULL);
  table_set(copies, temporary, (uintptr_t)copy);
  return copy;
}

void pass_stray_temporaries(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    Table *copies = table_new();
    EACH_INSTRUCTION (instruction, function)
      for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (operand && is_temporary(operand) && ir_function_of(operand) != function)
          LLVMSetOperand(instruction, i, copy_for(function, operand, copies));
      }
    table_free(copies);
  }
}
