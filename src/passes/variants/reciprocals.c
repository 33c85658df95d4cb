// Multiplies where a kernel divides by a number that is the same for the whole launch, as every
// iteration of a collapsed loop does. A GPU divides in 20 to 100 instructions, and the host has to
// do it only once. The forms are those of Granlund and Montgomery, "Division by Invariant Integers
// using Multiplication".
//
//   %row = sdiv i64 %i, %n   ->   %multiplier, %shift = call @__ferry_reciprocal(%n, 31)
//                                 %row = (%i * %multiplier) >> (31 + %shift)
//
// That one is for a dividend that fits 31 bits. The host leaves a divisor that is not positive to
// the kernel itself.
#include "passes/pipeline.h"
#include "passes/variants/steps.h"
#include "passes/variants/variant_bridge.h"

enum { SMALL_BITS = 31, DEEPEST_SEARCH = 24 };

typedef struct {
  LLVMValueRef instruction;
  bool is_small; // its dividend
} Division;

// Both have the type of the dividend.
typedef struct {
  LLVMValueRef multiplier, shift;
} Reciprocal;

static LLVMOpcode opcode_of(LLVMValueRef value) {
  return LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : 0;
}

static bool is_quotient(LLVMValueRef value) {
  return opcode_of(value) == LLVMSDiv || opcode_of(value) == LLVMUDiv;
}

static bool is_remainder(LLVMValueRef value) {
  return opcode_of(value) == LLVMSRem || opcode_of(value) == LLVMURem;
}

static bool is_signed(LLVMValueRef division) {
  return opcode_of(division) == LLVMSDiv || opcode_of(division) == LLVMSRem;
}

static bool is_worth_replacing(LLVMValueRef value) {
  if (!is_quotient(value) && !is_remainder(value)) return false;
  return (LLVMTypeOf(value) == ir_int_type(32) || LLVMTypeOf(value) == ir_int_type(64)) &&
         is_made_of_arguments(LLVMGetOperand(value, 1)) &&
         !is_known_at_launch(LLVMGetOperand(value, 0));
}

// n - n / d * d   ->   n % d
static void restore_remainder(LLVMValueRef difference) {
  if (opcode_of(difference) != LLVMSub) return;
  LLVMValueRef dividend = LLVMGetOperand(difference, 0), product = LLVMGetOperand(difference, 1);
  for (unsigned side = 0; opcode_of(product) == LLVMMul && side < 2; side++) {
    LLVMValueRef quotient = LLVMGetOperand(product, side), divisor = LLVMGetOperand(product, !side);
    if (!is_quotient(quotient) || LLVMGetOperand(quotient, 0) != dividend ||
        LLVMGetOperand(quotient, 1) != divisor || !is_worth_replacing(quotient))
      continue;
    ir_replace(difference,
               LLVMBuildBinOp(ir_before(difference), is_signed(quotient) ? LLVMSRem : LLVMURem,
                              dividend, divisor, ""));
    return;
  }
}

// A divisor that is replaced is positive, and so its quotient keeps the sign.
static bool is_small(LLVMValueRef value, LLVMModuleRef module, const Table *replaced,
                     unsigned depth) {
  if (ir_active_bits(value, module) <= SMALL_BITS) return true;
  LLVMOpcode opcode = opcode_of(value);
  bool stays_small =
      table_get(replaced, value) || is_remainder(value) || opcode == LLVMUDiv ||
      opcode == LLVMFreeze || opcode == LLVMZExt || opcode == LLVMTrunc ||
      (opcode == LLVMSExt && LLVMTypeOf(LLVMGetOperand(value, 0)) == ir_int_type(32));
  return stays_small && depth < DEEPEST_SEARCH &&
         is_small(LLVMGetOperand(value, 0), module, replaced, depth + 1);
}

static unsigned precision_of(Division division) {
  unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(division.instruction));
  return division.is_small ? SMALL_BITS : bits - is_signed(division.instruction);
}

static LLVMValueRef build_cast(LLVMBuilderRef builder, LLVMValueRef value, unsigned bits,
                               bool has_sign) {
  return LLVMBuildIntCast2(builder, value, ir_int_type(bits), has_sign, "");
}

static Reciprocal build_reciprocal(LLVMBuilderRef builder, Division division, unsigned bits) {
  LLVMTypeRef words[] = {ir_int_type(64), ir_int_type(64)};
  LLVMValueRef divisor = build_cast(builder, LLVMGetOperand(division.instruction, 1), 64,
                                    is_signed(division.instruction));
  LLVMValueRef pair =
      ir_call(builder, LLVMStructTypeInContext(ir_context(), words, 2, false), RECIPROCAL_CALL,
              ARGUMENTS(divisor, ir_int32(precision_of(division))));
  return (Reciprocal){
      build_cast(builder, LLVMBuildExtractValue(builder, pair, 0, ""), bits, false),
      build_cast(builder, LLVMBuildExtractValue(builder, pair, 1, ""), bits, false)};
}

static LLVMValueRef build_high_product(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b,
                                       bool has_sign) {
  unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(a));
  // The optimizer would widen the operands of a plain product, and ptxas then multiplies thrice.
  if (bits == 32 && !has_sign)
    return ir_call(builder, LLVMTypeOf(a), "llvm.nvvm.mulhi.ui", ARGUMENTS(a, b));
  LLVMValueRef product = LLVMBuildMul(builder, build_cast(builder, a, 2 * bits, has_sign),
                                      build_cast(builder, b, 2 * bits, has_sign), "");
  product = LLVMBuildLShr(builder, product, LLVMConstInt(LLVMTypeOf(product), bits, false), "");
  return build_cast(builder, product, bits, false);
}

// A shift rounds down, and a division rounds towards zero.
static LLVMValueRef build_rounded(LLVMBuilderRef builder, LLVMValueRef floor,
                                  LLVMValueRef dividend) {
  LLVMTypeRef type = LLVMTypeOf(dividend);
  LLVMValueRef top = LLVMConstInt(type, LLVMGetIntTypeWidth(type) - 1, false);
  return LLVMBuildAdd(builder, floor, LLVMBuildLShr(builder, dividend, top, ""), "");
}

static LLVMValueRef divide_small(LLVMBuilderRef builder, LLVMValueRef dividend, Reciprocal by) {
  LLVMValueRef doubled = LLVMBuildShl(builder, dividend, ir_int32(1), "");
  return LLVMBuildLShr(builder, build_high_product(builder, doubled, by.multiplier, false),
                       by.shift, "");
}

static LLVMValueRef divide_signed_32(LLVMBuilderRef builder, LLVMValueRef dividend, Reciprocal by) {
  LLVMValueRef product = LLVMBuildMul(builder, build_cast(builder, dividend, 64, true),
                                      build_cast(builder, by.multiplier, 64, false), "");
  LLVMValueRef shift = LLVMBuildAdd(builder, by.shift, ir_int32(SMALL_BITS), "");
  product = LLVMBuildAShr(builder, product, build_cast(builder, shift, 64, false), "");
  return build_rounded(builder, build_cast(builder, product, 32, false), dividend);
}

// In these two the multiplier lacks its highest bit, which stands for the dividend itself.
static LLVMValueRef divide_signed_64(LLVMBuilderRef builder, LLVMValueRef dividend, Reciprocal by) {
  LLVMValueRef sum = LLVMBuildAdd(builder, dividend,
                                  build_high_product(builder, dividend, by.multiplier, true), "");
  LLVMValueRef shift = LLVMBuildSub(builder, by.shift, ir_int64(1), "");
  return build_rounded(builder, LLVMBuildAShr(builder, sum, shift, ""), dividend);
}

// The sum would overflow, so the first step of the shift comes before it.
static LLVMValueRef divide_unsigned(LLVMBuilderRef builder, LLVMValueRef dividend, Reciprocal by) {
  LLVMValueRef high = build_high_product(builder, dividend, by.multiplier, false);
  LLVMValueRef first =
      LLVMBuildZExt(builder, LLVMBuildIsNotNull(builder, by.shift, ""), LLVMTypeOf(dividend), "");
  LLVMValueRef half = LLVMBuildLShr(builder, LLVMBuildSub(builder, dividend, high, ""), first, "");
  return LLVMBuildLShr(builder, LLVMBuildAdd(builder, high, half, ""),
                       LLVMBuildSub(builder, by.shift, first, ""), "");
}

static void replace(Division division) {
  LLVMValueRef old = division.instruction;
  LLVMBuilderRef builder = ir_before(old);
  unsigned own_bits = LLVMGetIntTypeWidth(LLVMTypeOf(old)),
           bits = division.is_small ? 32 : own_bits;
  LLVMValueRef dividend = build_cast(builder, LLVMGetOperand(old, 0), bits, false);
  Reciprocal by = build_reciprocal(builder, division, bits);
  LLVMValueRef result = division.is_small ? divide_small(builder, dividend, by)
                        : !is_signed(old) ? divide_unsigned(builder, dividend, by)
                        : bits == 32      ? divide_signed_32(builder, dividend, by)
                                          : divide_signed_64(builder, dividend, by);
  if (is_remainder(old)) {
    LLVMValueRef divisor = build_cast(builder, LLVMGetOperand(old, 1), bits, false);
    result = LLVMBuildSub(builder, dividend, LLVMBuildMul(builder, result, divisor, ""), "");
  }
  ir_replace(old, build_cast(builder, result, own_bits, false));
}

static bool shares_reciprocal(Division a, Division b) {
  return LLVMGetOperand(a.instruction, 1) == LLVMGetOperand(b.instruction, 1) &&
         precision_of(a) == precision_of(b) && is_signed(a.instruction) == is_signed(b.instruction);
}

// All are chosen before any is replaced, since the new code hides which values are small.
static void replace_all(LLVMValueRef variant) {
  VECTOR(Division) chosen = {0};
  Table *replaced = table_new();
  size_t reciprocals = 0;
  LLVMBasicBlockRef blocks[LLVMCountBasicBlocks(variant)];
  for (unsigned i = 0, count = ir_order_blocks(variant, blocks); i < count; i++) {
    EACH_IN_BLOCK (instruction, blocks[i]) {
      if (!is_worth_replacing(instruction)) continue;
      Division division = {instruction, is_small(LLVMGetOperand(instruction, 0),
                                                 LLVMGetGlobalParent(variant), replaced, 0)};
      bool is_new = true;
      FOR_EACH (other, &chosen) is_new &= !shares_reciprocal(division, *other);
      if (is_new && ++reciprocals > MOST_RECIPROCALS) continue;
      ir_require(VECTOR_PUSH(&chosen, division));
      table_set(replaced, instruction, true);
    }
  }
  FOR_EACH (division, &chosen) replace(*division);
  table_free(replaced);
  VECTOR_FREE(&chosen);
}

static bool divides(LLVMValueRef function) {
  EACH_INSTRUCTION (instruction, function)
    if (is_worth_replacing(instruction)) return true;
  return false;
}

void pass_reciprocals(LLVMModuleRef module) {
  Values versions = fastest_versions(module);
  FOR_EACH (version, &versions) {
    if (!divides(*version)) continue;
    LLVMValueRef variant = is_variant(*version) ? *version : variant_add(*version);
    EACH_INSTRUCTION (instruction, variant) restore_remainder(instruction);
    replace_all(variant);
  }
  VECTOR_FREE(&versions);
}
