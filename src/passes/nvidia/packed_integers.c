// Computes on short integers one at a time. The vectorizer pairs them, and for sm_90 and later the
// ptxas of CUDA 12.9 and 13.0 drops a constant's half from such a pair's sum.
//
//   add <2 x i16> %pair, <i16 0, i16 55>   ->   %first, and add i16 %second, 55
#include "passes/ir.h"
#include "passes/pipeline.h"

// The code generator widens pairs of bytes to pairs of 16 bits.
static bool is_packed_arithmetic(LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) return false;
  LLVMTypeRef element = LLVMGetElementType(type);
  return LLVMGetTypeKind(element) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(element) <= 16 &&
         (LLVMIsABinaryOperator(instruction) || LLVMIsAIntrinsicInst(instruction));
}

static bool has_packed_arithmetic(LLVMValueRef function) {
  EACH_INSTRUCTION (at, function)
    if (is_packed_arithmetic(at)) return true;
  return false;
}

void pass_packed_integers(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (has_packed_arithmetic(function)) ir_run_function_passes(function, "scalarizer");
}
