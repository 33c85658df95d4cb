// Replaces the functions of clang's headers for GPUs that give wrong or inaccurate results.
//
//   call double @"scalbln$ompvariant$..."(%x, %n)   ->   call double @__ferry_scalbln(%x, %n)
//
// | scalbln                  | zero and NaN turn infinite under a huge exponent
// | jn, yn                   | no negative orders; for AMD, garbage if the order exceeds x
// | pow(x, int), for NVIDIA  | the error grows with the exponent, and subnormal results are lost
// | functions of std::complex | sqrt(-4) has a real part, and log and the inverses cancel digits
// | operator new             | returns null when the heap is full
#include "base/text.h"
#include "passes/library/values.h"
#include "passes/pipeline.h"

#include <string.h>

// The name in the source of a `declare variant` function, or else an empty one.
static Text variant_name(LLVMValueRef function) {
  const char *name = ir_name(function), *end = strstr(name, "$ompvariant$");
  if (!end || LLVMIsDeclaration(function)) return (Text){""};
  if (text_starts_with(name, "_Z")) {
    name += strcspn(name, "0123456789");
    name += strspn(name, "0123456789");
  }
  return text_format("%.*s", name < end ? (int)(end - name) : 0, name);
}

static bool is_among(const char *name, const char *const *names) {
  while (*names && strcmp(name, *names) != 0) names++;
  return *names;
}
#define IS_AMONG(name, ...) is_among(name, (const char *const[]){__VA_ARGS__, NULL})

// The functions of the headers are all static and always inlined, and take two scalars.
static void mend_real_function(LLVMValueRef function, const char *name) {
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  bool is_float = is_of_kind(result, LLVMFloatTypeKind);
  if (LLVMGetLinkage(function) != LLVMInternalLinkage || LLVMCountParams(function) != 2 ||
      !ir_enum_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline") ||
      (!is_float && !is_of_kind(result, LLVMDoubleTypeKind)))
    return;
  const char *mended = IS_AMONG(name, "scalbln", "scalblnf") ? "scalbln"
                       : IS_AMONG(name, "jn", "jnf")         ? "jn"
                       : IS_AMONG(name, "yn", "ynf")         ? "yn"
                                                             : NULL;
  if (strcmp(name, "pow") == 0 && ir_is_for_nvidia(LLVMGetGlobalParent(function)) &&
      LLVMTypeOf(LLVMGetParam(function, 1)) == ir_int_type(32) && !may_always_approximate(function))
    mended = "pown";
  if (mended)
    redirect_function(function, string_format("__ferry_%s%s", mended, is_float ? "f" : ""));
}

// The library's function writes its result to memory.
static void mend_complex_function(LLVMValueRef function, const char *name) {
  bool is_float = text_ends_with(ir_name(function), "IfESt7complexIT_ERKS2_");
  if ((!is_float && !text_ends_with(ir_name(function), "IdESt7complexIT_ERKS2_")) ||
      LLVMCountParams(function) != 1 ||
      !IS_AMONG(name, "sqrt", "log", "acos", "acosh", "asinh", "atanh"))
    return;
  Values calls = ir_calls_of(LLVMGetGlobalParent(function), ir_name(function));
  FOR_EACH (call, &calls) {
    LLVMValueRef result = temporary_for(*call, LLVMTypeOf(*call));
    LLVMBuilderRef builder = ir_before(*call);
    ir_call(builder, ir_void_type(),
            string_format("__ferry_complex_%s%s", name, is_float ? "f" : ""),
            ARGUMENTS(result, LLVMGetOperand(*call, 0)));
    ir_replace(*call, LLVMBuildLoad2(builder, LLVMTypeOf(*call), result, ""));
  }
  VECTOR_FREE(&calls);
}

// The device runtime has its own. A program's replacement cannot be inline, so it is left alone.
static bool is_inline_new(LLVMValueRef function) {
  return LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage &&
         IS_AMONG(ir_name(function), "_Znwm", "_Znam", "_ZnwmRKSt9nothrow_t",
                  "_ZnamRKSt9nothrow_t");
}

void pass_header_functions(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    Text name = variant_name(function);
    if (is_inline_new(function))
      redirect_function(function, ir_name(function));
    else if (*name.chars && text_starts_with(ir_name(function), "_ZSt"))
      mend_complex_function(function, name.chars);
    else if (*name.chars)
      mend_real_function(function, name.chars);
  }
}
