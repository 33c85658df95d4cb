// Computes on short integers one at a time. The vectorizer pairs them, and for sm_90 and later the
// ptxas of CUDA 12.9 and 13.0 drops a constant's half from such a pair's sum.
//
//   add <2 x i16> %pair, <i16 0, i16 55>   ->   %first, and add i16 %second, 55
#include "passes/ir.h"
#include "passes/pipeline.h"

// The code generator widens pairs of bytes to pairs of 16 bits.
static bool is_packed(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) return false;
  LLVMTypeRef element = LLVMGetElementType(type);
  return LLVMGetTypeKind(element) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(element) <= 16;
}

static void sum_one_by_one(LLVMValueRef reduction) {
  LLVMBuilderRef builder = ir_before(reduction);
  LLVMValueRef vector = LLVMGetOperand(reduction, 0), sum = LLVMConstNull(LLVMTypeOf(reduction));
  for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++)
    sum = LLVMBuildAdd(builder, sum, LLVMBuildExtractElement(builder, vector, ir_int32(i), ""), "");
  ir_replace(reduction, sum);
}

static void unpack(LLVMValueRef function) {
  bool has_packed_arithmetic = false;
  EACH_INSTRUCTION (at, function) {
    if (ir_calls(at, "llvm.vector.reduce.add.") && is_packed(LLVMGetOperand(at, 0)))
      sum_one_by_one(at);
    else if (LLVMIsABinaryOperator(at) || LLVMIsAIntrinsicInst(at))
      has_packed_arithmetic |= is_packed(at);
  }
  if (has_packed_arithmetic) ir_run_function_passes(function, "scalarizer");
}

void pass_packed_integers(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) unpack(function);
}
