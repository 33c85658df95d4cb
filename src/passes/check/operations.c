// Instructions that a GPU's code generator cannot select, or makes a call of a library that no GPU
// has. Each function that returns an Error gives NULL for what is fine.
#include "base/text.h"
#include "passes/check/footprint.h"
#include "passes/check/linkable.h"
#include "passes/own_release.h"

#include <string.h>

static LLVMTypeRef scalar_type_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

static bool is_wider_than_double(LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(scalar_type_of(value));
  return kind == LLVMFP128TypeKind || kind == LLVMX86_FP80TypeKind || kind == LLVMPPC_FP128TypeKind;
}

// Moving such a number, or changing its sign, takes no arithmetic.
static bool computes(LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction))
    return ir_calls(instruction, "llvm.") && !ir_calls(instruction, "llvm.fabs.") &&
           !ir_calls(instruction, "llvm.copysign.") && !ir_calls(instruction, "llvm.is.fpclass.");
  return LLVMIsABinaryOperator(instruction) || LLVMIsAFCmpInst(instruction) ||
         (LLVMIsACastInst(instruction) && !LLVMIsABitCastInst(instruction));
}

static Error *check_precision(LLVMValueRef instruction) {
  if (!computes(instruction) || !LLVMGetNumOperands(instruction)) return NULL;
  if (!is_wider_than_double(instruction) && !is_wider_than_double(LLVMGetOperand(instruction, 0)))
    return NULL;
  return error_advise(error_new(ERROR_INVALID, "a GPU cannot compute with more precision than a "
                                               "double's (long double, __float128, REAL(16))"),
                      "use double");
}

static Error *check_conversion(const LinkCheck *check, LLVMValueRef instruction) {
  bool is_from = LLVMIsASIToFPInst(instruction) || LLVMIsAUIToFPInst(instruction);
  bool is_to = LLVMIsAFPToSIInst(instruction) || LLVMIsAFPToUIInst(instruction);
  if (check->is_amd || !(is_from || is_to)) return NULL;
  unsigned bits =
      LLVMGetIntTypeWidth(scalar_type_of(is_from ? LLVMGetOperand(instruction, 0) : instruction));
  if (bits <= 64 || bits > 128) return NULL;
  return error_advise(
      error_new(ERROR_INVALID,
                "an NVIDIA GPU cannot convert between 128-bit integers and floating point"),
      "convert by way of a 64-bit integer, or each half by itself");
}

// Where a function of libm works as one of LLVM's intrinsics. Narrower types count as float.
enum {
  AMD_FLOAT = 1,
  AMD_DOUBLE = 2,
  NVIDIA_FLOAT = 4,
  NVIDIA_DOUBLE = 8,
  NVIDIA_FAST_FLOAT = 16,
};

static const struct {
  const char *name;
  unsigned places;
  unsigned mature_places; // further ones: see Release
} math[] = {
    {"sin", AMD_FLOAT | NVIDIA_FAST_FLOAT},
    {"cos", AMD_FLOAT | NVIDIA_FAST_FLOAT},
    {"sincos", AMD_FLOAT | NVIDIA_FAST_FLOAT},
    {"tanh", 0, NVIDIA_FAST_FLOAT},
    {"exp", AMD_FLOAT},
    {"exp2", AMD_FLOAT, NVIDIA_FLOAT},
    {"exp10", AMD_FLOAT},
    {"log", AMD_FLOAT},
    {"log2", AMD_FLOAT},
    {"log10", AMD_FLOAT},
    {"pow", AMD_FLOAT},
    {"powi", AMD_FLOAT},
    {"lround", 0, AMD_FLOAT | AMD_DOUBLE},
    {"llround", 0, AMD_FLOAT | AMD_DOUBLE},
    {"lrint", 0, AMD_FLOAT | AMD_DOUBLE},
    {"llrint", 0, AMD_FLOAT | AMD_DOUBLE},
    {"canonicalize", AMD_FLOAT | AMD_DOUBLE, NVIDIA_FLOAT | NVIDIA_DOUBLE},
    // clang-format off
    {"tan"}, {"asin"}, {"acos"}, {"atan"}, {"atan2"}, {"sinh"}, {"cosh"}, {"sincospi"}, {"modf"},
    // clang-format on
};

// "sin" of llvm.sin.f32, and of its strict form.
static Text base_name_of(LLVMValueRef intrinsic) {
  static const char strict[] = "experimental.constrained.";
  const char *name = ir_name(intrinsic) + strlen("llvm.");
  if (text_starts_with(name, strict)) name += strlen(strict);
  return text_format("%.*s", (int)strcspn(name, "."), name);
}

static bool may_approximate(LLVMValueRef call) {
  if (OWN_RELEASE->has_mature_gpu_code)
    return LLVMCanValueUseFastMathFlags(call) &&
           (LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc);
  const char *is_unsafe = ir_string_attribute(ir_function_of(call), "unsafe-fp-math");
  return is_unsafe && strcmp(is_unsafe, "true") == 0;
}

static unsigned places_of(const LinkCheck *check, LLVMValueRef call) {
  if (LLVMGetTypeKind(scalar_type_of(LLVMGetOperand(call, 0))) == LLVMDoubleTypeKind)
    return check->is_amd ? AMD_DOUBLE : NVIDIA_DOUBLE;
  return check->is_amd ? AMD_FLOAT : NVIDIA_FLOAT | (may_approximate(call) ? NVIDIA_FAST_FLOAT : 0);
}

static Error *check_math(const LinkCheck *check, LLVMValueRef call) {
  if (!ir_calls(call, "llvm.") || !LLVMGetFirstUse(call)) return NULL;
  if (ir_calls(call, "llvm.powi.") && LLVMIsAConstantInt(LLVMGetOperand(call, 1))) return NULL;
  Text name = base_name_of(ir_callee(call));
  for (size_t i = 0; i < COUNT_OF(math); i++) {
    unsigned places =
        math[i].places | (OWN_RELEASE->has_mature_gpu_code ? math[i].mature_places : 0);
    if (strcmp(math[i].name, name.chars) == 0 && !(places & places_of(check, call)))
      return error_advise(error_new(ERROR_INVALID, "%s has no instruction for %s (%s)",
                                    gpu_name(check), name.chars, ir_name(ir_callee(call))),
                          "call the function that <math.h> declares, and not the built-in one");
  }
  return NULL;
}

// NULL unless the instruction is an atomic access.
static LLVMValueRef atomic_value_of(LLVMValueRef instruction) {
  if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
    return LLVMGetOperand(instruction, 1);
  if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) return NULL;
  if (LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic) return NULL;
  return LLVMIsALoadInst(instruction) ? instruction : LLVMGetOperand(instruction, 0);
}

static Error *check_atomic(const LinkCheck *check, LLVMValueRef instruction) {
  LLVMValueRef value = atomic_value_of(instruction);
  if (!value) return NULL;
  bool has_wide = OWN_RELEASE->has_mature_gpu_code && text_starts_with(check->processor, "sm_") &&
                  strtoul(check->processor + strlen("sm_"), NULL, 10) >= 90;
  size_t size = ir_size_of(check->module, LLVMTypeOf(value));
  if (size > (has_wide ? 16 : 8))
    return error_advise(
        error_new(ERROR_INVALID, "this GPU has no atomic access of %zu bytes", size),
        "use a critical section");
  if (LLVMGetAlignment(instruction) >= size) return NULL;
  return error_advise(error_new(ERROR_INVALID, "a GPU has no atomic access of misaligned data"),
                      "align the variable to its size, or use a critical section");
}

static Error *needs_newer_release(const LinkCheck *check, const char *what, const char *rewrite) {
  return error_advise(error_new(ERROR_INVALID, "clang %d cannot compile %s for %s",
                                LLVM_VERSION_MAJOR, what, gpu_name(check)),
                      "use --compiler=22, or %s", rewrite);
}

static Error *check_for_old_release(const LinkCheck *check, LLVMValueRef instruction) {
  bool is_access = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
  bool is_ordered = LLVMIsAFenceInst(instruction) ||
                    (is_access && LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic);
  if (check->is_amd || !is_ordered) return NULL;
  return needs_newer_release(check, "a fence, or an atomic load or store that is not relaxed,",
                             "relaxed accesses and `#pragma omp flush`");
}

static Error *check_instruction(const LinkCheck *check, LLVMValueRef instruction) {
  TRY(check_precision(instruction));
  TRY(check_conversion(check, instruction));
  TRY(check_math(check, instruction));
  TRY(check_atomic(check, instruction));
  if (LLVMIsAIndirectBrInst(instruction))
    return error_advise(error_new(ERROR_INVALID, "a GPU has no computed goto"), "use a switch");
  return OWN_RELEASE->has_mature_gpu_code ? NULL : check_for_old_release(check, instruction);
}

void check_operations(LinkCheck *check) {
  EACH_FUNCTION (function, check->module)
    EACH_INSTRUCTION (instruction, function) {
      Error *error = check_instruction(check, instruction);
      if (error) refusals_add(&check->refusals, instruction, error);
    }
}
