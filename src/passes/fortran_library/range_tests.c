// Computes in software what flang's OUT_OF_RANGE does in quadruple precision.
//
//   %wide = fpext double %x to fp128        ->   @__ferry_to_quadruple(double %x)
//   %above = fsub fp128 %wide, %lowest      ->   @__ferry_quadruple_difference(i128, i128)
#include "passes/library/values.h"
#include "passes/pipeline.h"

static bool extends_double(LLVMValueRef instruction) {
  return LLVMIsAFPExtInst(instruction) &&
         !is_of_kind(LLVMTypeOf(LLVMGetOperand(instruction, 0)), LLVMX86_FP80TypeKind);
}

// NULL for any other operation.
static LLVMValueRef build_bits(LLVMValueRef instruction) {
  LLVMTypeRef bits = ir_int_type(128);
  LLVMBuilderRef builder = ir_before(instruction);
  if (extends_double(instruction))
    return ir_call(builder, bits, "__ferry_to_quadruple",
                   ARGUMENTS(LLVMBuildFPCast(builder, LLVMGetOperand(instruction, 0),
                                             LLVMDoubleTypeInContext(ir_context()), "")));
  if (LLVMGetInstructionOpcode(instruction) != LLVMFSub) return NULL;
  LLVMValueRef a = LLVMBuildBitCast(builder, LLVMGetOperand(instruction, 0), bits, "");
  LLVMValueRef b = LLVMBuildBitCast(builder, LLVMGetOperand(instruction, 1), bits, "");
  return ir_call(builder, bits, "__ferry_quadruple_difference", ARGUMENTS(a, b));
}

void pass_range_tests(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (at, function) {
      LLVMValueRef bits = is_of_kind(LLVMTypeOf(at), LLVMFP128TypeKind) ? build_bits(at) : NULL;
      if (bits) ir_replace(at, LLVMBuildBitCast(ir_before(at), bits, LLVMTypeOf(at), ""));
    }
}
