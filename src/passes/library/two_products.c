// Lets the optimizer choose which product of `a * b + c * d` to fuse with the sum, as nvcc's does.
// clang always takes the first, so that one cannot leave a loop, and a kernel rounds differently
// from its twin in CUDA. Nothing is fused across statements.
//
//   @llvm.fmuladd(%a, %b, fmul %c, %d)
//   ->   fadd contract (fmul contract %a, %b), (fmul contract %c, %d)
#include "passes/clauses/tracing.h"
#include "passes/pipeline.h"

static LLVMValueRef contractible(LLVMValueRef operation, LLVMValueRef original) {
  if (LLVMIsAInstruction(operation))
    LLVMSetFastMathFlags(operation, LLVMGetFastMathFlags(original) | LLVMFastMathAllowContract);
  return operation;
}

static void split(LLVMValueRef call) {
  LLVMValueRef term = LLVMGetOperand(call, 2);
  LLVMValueRef second = has_opcode(term, LLVMFNeg) ? LLVMGetOperand(term, 0) : term;
  if (!has_opcode(second, LLVMFMul) || !only_user(second)) return;
  LLVMBuilderRef builder = ir_before(call);
  LLVMValueRef first = LLVMBuildFMul(builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), "");
  LLVMValueRef sum = LLVMBuildBinOp(builder, term == second ? LLVMFAdd : LLVMFSub,
                                    contractible(first, call), contractible(second, second), "");
  ir_replace(call, contractible(sum, call));
}

void pass_two_products(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function)
      if (ir_calls(instruction, "llvm.fmuladd.")) split(instruction);
}
