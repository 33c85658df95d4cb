// Spells out a correctly rounded `float` square root in an inner loop, and its reciprocal. ptxas
// gives each a branch for extreme operands, across which it does not overlap the iterations. These
// are the same steps of Newton's method, with selects for the extremes.
//
//   %root = call @llvm.sqrt.f32(%x)   ->   r = rsqrt.approx(x), g = x * r
//                                          %root = fma(fma(-g, g, x), r / 2, g)
//   %y = fdiv 1.0, %root              ->   q = rcp.approx(%root)
//                                          %y = fma(q, fma(-%root, q, 1), q)
//
// The rounding rests on the hardware's first guess, so the simulator keeps the plain operations.
#include "passes/library/values.h"
#include "passes/pipeline.h"
#include "passes/tune/inner_loop.h"

#include <math.h>

static LLVMTypeRef float_type(void) { return LLVMFloatTypeInContext(ir_context()); }
static LLVMValueRef number(double value) { return LLVMConstReal(float_type(), value); }

// Unlike a plain product, the code generator never fuses this one.
static LLVMValueRef build_product(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b) {
  return ir_call(builder, float_type(), "llvm.nvvm.mul.rn.f", ARGUMENTS(a, b));
}

static LLVMValueRef build_fma(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b,
                              LLVMValueRef c) {
  return ir_call(builder, float_type(), "llvm.fma.f32", ARGUMENTS(a, b, c));
}

static LLVMValueRef build_scaled(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef x,
                                 double factor) {
  return LLVMBuildSelect(builder, condition, build_product(builder, x, number(factor)), x, "");
}

static LLVMValueRef build_is_zero_or_infinite(LLVMBuilderRef builder, LLVMValueRef x) {
  return LLVMBuildOr(builder, LLVMBuildFCmp(builder, LLVMRealOEQ, x, number(0), ""),
                     LLVMBuildFCmp(builder, LLVMRealOEQ, x, number(INFINITY), ""), "");
}

// The residue of a tiny operand would underflow.
static LLVMValueRef build_root(LLVMBuilderRef builder, LLVMValueRef x, LLVMValueRef is_own_root) {
  LLVMValueRef is_tiny = LLVMBuildFCmp(builder, LLVMRealOLT, x, number(0x1p-100), "");
  LLVMValueRef scaled = build_scaled(builder, is_tiny, x, 0x1p64);
  LLVMValueRef inverse =
      ir_call(builder, float_type(), "llvm.nvvm.rsqrt.approx.ftz.f", ARGUMENTS(scaled));
  LLVMValueRef guess = build_product(builder, scaled, inverse);
  LLVMValueRef residue = build_fma(builder, LLVMBuildFNeg(builder, guess, ""), guess, scaled);
  LLVMValueRef root =
      build_fma(builder, residue, build_product(builder, inverse, number(0.5)), guess);
  return LLVMBuildSelect(builder, is_own_root, x, build_scaled(builder, is_tiny, root, 0x1p-32),
                         "");
}

// Any other root lies far from both ends of the range.
static LLVMValueRef build_reciprocal(LLVMBuilderRef builder, LLVMValueRef root,
                                     LLVMValueRef is_zero_or_infinite) {
  LLVMValueRef guess =
      ir_call(builder, float_type(), "llvm.nvvm.rcp.approx.ftz.f", ARGUMENTS(root));
  LLVMValueRef residue = build_fma(builder, LLVMBuildFNeg(builder, root, ""), guess, number(1));
  return LLVMBuildSelect(builder, is_zero_or_infinite, guess,
                         build_fma(builder, guess, residue, guess), "");
}

static bool is_exact_root(LLVMValueRef instruction) {
  return (ir_calls(instruction, "llvm.sqrt.f32") || ir_calls(instruction, "llvm.nvvm.sqrt.rn.f")) &&
         !ir_calls(instruction, "llvm.nvvm.sqrt.rn.ftz") && !may_approximate(instruction);
}

static bool is_reciprocal(LLVMValueRef instruction) {
  return LLVMGetInstructionOpcode(instruction) == LLVMFDiv &&
         LLVMGetOperand(instruction, 0) == number(1);
}

static void spell_out(LLVMValueRef call) {
  LLVMBuilderRef builder = ir_before(call);
  LLVMValueRef x = LLVMGetOperand(call, 0), is_own_root = build_is_zero_or_infinite(builder, x);
  LLVMValueRef root = build_root(builder, x, is_own_root);
  EACH_USE (use, call) {
    LLVMValueRef user = LLVMGetUser(use);
    if (is_reciprocal(user)) ir_replace(user, build_reciprocal(ir_before(user), root, is_own_root));
  }
  ir_replace(call, root);
}

// Code that flushes tiny numbers to zero has other results.
static bool has_exact_hardware(LLVMValueRef function) {
  return ir_is_for_real_nvidia(function) && ir_keeps_subnormals(function);
}

void pass_square_roots(LLVMModuleRef module) {
  Values roots = {0};
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (at, function)
      if (is_exact_root(at) && is_inner_loop(LLVMGetInstructionParent(at)) &&
          has_exact_hardware(function))
        values_add(&roots, at);
  FOR_EACH (root, &roots) spell_out(*root);
  VECTOR_FREE(&roots);
}
