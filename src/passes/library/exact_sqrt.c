// Makes libdevice's square roots correctly rounded, as nvcc has them. libdevice asks the compiler
// which kind it wants, and LLVM has answered "approximate" before any pass of Ferry's runs.
//
//   define float @__nv_sqrtf(float %x) { @llvm.nvvm.sqrt.approx.f(%x) }
//   ->   define float @__nv_sqrtf(float %x) { @llvm.nvvm.sqrt.rn.f(%x) }
//
// A function that only fast math calls is left alone.
#include "base/text.h"
#include "passes/library/values.h"
#include "passes/pipeline.h"

static void round_correctly(LLVMModuleRef module, const char *approximate, const char *exact) {
  Values calls = ir_calls_of(module, approximate);
  FOR_EACH (call, &calls) {
    LLVMValueRef function = ir_function_of(*call);
    if (!text_starts_with(ir_name(function), "__nv_") || may_always_approximate(function)) continue;
    ir_replace(*call, ir_call(ir_before(*call), LLVMTypeOf(*call), exact,
                              ARGUMENTS(LLVMGetOperand(*call, 0))));
  }
  VECTOR_FREE(&calls);
}

void pass_exact_sqrt(LLVMModuleRef module) {
  round_correctly(module, "llvm.nvvm.sqrt.approx.f", "llvm.nvvm.sqrt.rn.f");
  round_correctly(module, "llvm.nvvm.sqrt.approx.ftz.f", "llvm.nvvm.sqrt.rn.ftz.f");
}
