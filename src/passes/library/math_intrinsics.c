// Turns the mathematical intrinsics that a GPU has no accurate instruction for into calls of
// device/library/math. Its code generator would crash on them, or give an approximation.
//
//   call double @llvm.sin.f64(double %x)   ->   call double @__ferry_sin(double %x)
//   frem <2 x float> %x, %y                ->   @__ferry_fmodf for each element
#include "base/text.h"
#include "passes/library/values.h"
#include "passes/pipeline.h"

#include <string.h>

enum {
  SECOND_RESULT = 1 << 0, // which the function stores through a pointer
  BOTH_RESULTS = 1 << 1,  // the same for two
  TO_INTEGER = 1 << 2,
  ON_AMD = 1 << 3,         // AMD's code generator is accurate for every type
  FLOAT_ON_AMD = 1 << 4,   // the same for float and narrower types
  FAST_ON_AMD = 1 << 5,    // for those it has an approximation
  FAST_ON_NVIDIA = 1 << 6, // libdevice has one, which clang's headers use for fast math
};

typedef struct {
  const char *name;
  unsigned traits;
} Function;

// clang-format off
static const Function functions[] = {
    {"sin", FAST_ON_AMD | FAST_ON_NVIDIA}, {"cos", FAST_ON_AMD | FAST_ON_NVIDIA}, {"tan"},
    {"asin"}, {"acos"}, {"atan"}, {"atan2"}, {"sinh"}, {"cosh"}, {"tanh"},
    {"exp", FLOAT_ON_AMD}, {"exp2", FLOAT_ON_AMD}, {"exp10", FLOAT_ON_AMD},
    {"log", FLOAT_ON_AMD | FAST_ON_NVIDIA}, {"log2", FLOAT_ON_AMD | FAST_ON_NVIDIA},
    {"log10", FLOAT_ON_AMD}, {"pow"}, {"powi"}, {"ldexp", ON_AMD}, {"frexp", ON_AMD | SECOND_RESULT},
    {"modf", SECOND_RESULT}, {"sincos", BOTH_RESULTS}, {"sincospi", BOTH_RESULTS},
    {"lrint", TO_INTEGER}, {"llrint", TO_INTEGER}, {"lround", TO_INTEGER}, {"llround", TO_INTEGER},
};
// clang-format on

static const Function *function_for(LLVMValueRef instruction) {
  static const Function remainder = {"fmod"};
  if (LLVMGetInstructionOpcode(instruction) == LLVMFRem) return &remainder;
  if (!ir_calls(instruction, "llvm.")) return NULL;
  const char *name = ir_name(ir_callee(instruction)) + strlen("llvm.");
  for (const Function *function = functions; function < functions + COUNT_OF(functions); function++)
    if (text_starts_with(name, function->name) && name[strlen(function->name)] == '.')
      return function;
  return NULL;
}

static bool is_narrow(LLVMTypeRef type) {
  return is_of_kind(type, LLVMHalfTypeKind) || is_of_kind(type, LLVMBFloatTypeKind);
}

static bool needs_library(LLVMValueRef instruction, const Function *function) {
  LLVMTypeRef type = scalar_type(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
  bool is_double = is_of_kind(type, LLVMDoubleTypeKind);
  if (!is_double && !is_of_kind(type, LLVMFloatTypeKind) && !is_narrow(type)) return false;
  if (!ir_is_for_amd(ir_module_of(instruction))) return true;
  unsigned for_floats = FLOAT_ON_AMD | (may_approximate(instruction) ? FAST_ON_AMD : 0);
  return !(function->traits & (ON_AMD | (is_double ? 0 : for_floats)));
}

static const char *name_for(LLVMValueRef instruction, const Function *function, LLVMTypeRef type) {
  if (is_of_kind(type, LLVMDoubleTypeKind)) return string_format("__ferry_%s", function->name);
  bool is_fast = function->traits & FAST_ON_NVIDIA && may_approximate(instruction) &&
                 ir_is_for_nvidia(ir_module_of(instruction));
  return string_format(is_fast ? "__nv_fast_%sf" : "__ferry_%sf", function->name);
}

static LLVMValueRef converted(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type) {
  return is_of_kind(type, LLVMIntegerTypeKind) ? LLVMBuildIntCast2(builder, value, type, true, "")
                                               : LLVMBuildFPCast(builder, value, type, "");
}

// The type that the library has in place of `type`.
static LLVMTypeRef library_type(LLVMTypeRef type) {
  if (is_of_kind(type, LLVMIntegerTypeKind)) return ir_int_type(32);
  return is_narrow(type) ? LLVMFloatTypeInContext(ir_context()) : type;
}

static LLVMValueRef call_for_pair(LLVMValueRef instruction, const Function *function,
                                  LLVMValueRef x, LLVMTypeRef result) {
  LLVMTypeRef type = LLVMTypeOf(x), second_type = library_type(LLVMStructGetTypeAtIndex(result, 1));
  const char *name = name_for(instruction, function, type);
  LLVMValueRef second = temporary_for(instruction, second_type), parts[2];
  LLVMValueRef first = function->traits & BOTH_RESULTS ? temporary_for(instruction, type) : NULL;
  LLVMBuilderRef builder = ir_before(instruction);
  if (first) ir_call(builder, ir_void_type(), name, ARGUMENTS(x, first, second));
  parts[0] = first ? LLVMBuildLoad2(builder, type, first, "")
                   : ir_call(builder, type, name, ARGUMENTS(x, second));
  parts[1] = LLVMBuildLoad2(builder, second_type, second, "");
  LLVMValueRef pair = LLVMGetPoison(result);
  for (unsigned i = 0; i < COUNT_OF(parts); i++)
    pair = LLVMBuildInsertValue(
        builder, pair, converted(builder, parts[i], LLVMStructGetTypeAtIndex(result, i)), i, "");
  return pair;
}

static LLVMValueRef call_library(LLVMValueRef instruction, LLVMValueRef *operands,
                                 LLVMTypeRef result) {
  const Function *function = function_for(instruction);
  LLVMBuilderRef builder = ir_before(instruction);
  size_t count = operands[1] ? 2 : 1;
  for (size_t i = 0; i < count; i++)
    operands[i] = converted(builder, operands[i], library_type(LLVMTypeOf(operands[i])));
  if (function->traits & (SECOND_RESULT | BOTH_RESULTS))
    return call_for_pair(instruction, function, *operands, result);
  LLVMTypeRef type = LLVMTypeOf(*operands);
  LLVMTypeRef returned = function->traits & TO_INTEGER ? ir_int_type(64) : type;
  const char *name = name_for(instruction, function, type);
  return converted(builder, ir_call(builder, returned, name, operands, count), result);
}

// The vendor's own code means the instruction.
static bool is_from_vendor(LLVMValueRef function) {
  return text_starts_with(ir_name(function), "__ocml_") ||
         text_starts_with(ir_name(function), "__nv_");
}

void pass_math_intrinsics(LLVMModuleRef module) {
  EACH_FUNCTION (caller, module) {
    if (is_from_vendor(caller)) continue;
    EACH_INSTRUCTION (instruction, caller) {
      const Function *function = function_for(instruction);
      if (!function || !needs_library(instruction, function)) continue;
      unsigned count = LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction) : 2;
      lower_each_element(instruction, count, call_library);
    }
  }
}
