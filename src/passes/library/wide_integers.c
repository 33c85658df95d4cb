// Turns conversions between floating types and integers of 65 to 128 bits into calls of
// device/library/math. NVIDIA's code generator would call a library that no GPU has.
//
//   sitofp i128 %n to float   ->   call float @__ferry_from_signedf(i128 %n)
#include "passes/library/values.h"
#include "passes/pipeline.h"

static bool is_wide(LLVMTypeRef type) {
  return is_of_kind(type, LLVMIntegerTypeKind) && LLVMGetIntTypeWidth(type) > 64 &&
         LLVMGetIntTypeWidth(type) <= 128;
}

static bool fits_double(LLVMTypeRef type) {
  return is_of_kind(type, LLVMHalfTypeKind) || is_of_kind(type, LLVMFloatTypeKind) ||
         is_of_kind(type, LLVMDoubleTypeKind);
}

static LLVMValueRef to_integer(LLVMValueRef instruction, LLVMValueRef *operands,
                               LLVMTypeRef result) {
  LLVMBuilderRef builder = ir_before(instruction);
  LLVMValueRef x = LLVMBuildFPCast(builder, *operands, LLVMDoubleTypeInContext(ir_context()), "");
  LLVMValueRef n = ir_call(builder, ir_int_type(128), "__ferry_to_integer", ARGUMENTS(x));
  return LLVMBuildTruncOrBitCast(builder, n, result, "");
}

// A double holds exactly every integer that is finite as a half.
static LLVMValueRef from_integer(LLVMValueRef instruction, LLVMValueRef *operands,
                                 LLVMTypeRef result) {
  LLVMBuilderRef builder = ir_before(instruction);
  bool is_signed = LLVMGetInstructionOpcode(instruction) == LLVMSIToFP;
  bool is_float = is_of_kind(result, LLVMFloatTypeKind);
  LLVMValueRef n = LLVMBuildIntCast2(builder, *operands, ir_int_type(128), is_signed, "");
  const char *name =
      string_format("__ferry_from_%s%s", is_signed ? "signed" : "unsigned", is_float ? "f" : "");
  LLVMTypeRef type = is_float ? result : LLVMDoubleTypeInContext(ir_context());
  return LLVMBuildFPCast(builder, ir_call(builder, type, name, ARGUMENTS(n)), result, "");
}

void pass_wide_integers(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function) {
      if (!LLVMIsACastInst(instruction) || LLVMIsABitCastInst(instruction)) continue;
      LLVMTypeRef from = scalar_type(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
      LLVMTypeRef to = scalar_type(LLVMTypeOf(instruction));
      if (fits_double(from) && is_wide(to)) lower_each_element(instruction, 1, to_integer);
      if (is_wide(from) && fits_double(to)) lower_each_element(instruction, 1, from_integer);
    }
}
