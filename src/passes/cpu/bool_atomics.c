// Makes atomic accesses to a bool a byte wide. In the reduction of an array of them, clang writes
// accesses of one bit, which no processor has.
//
//   load atomic i1, ptr %p                ->   trunc (load atomic i8, ptr %p)
//   cmpxchg ptr %p, i1 %old, i8 %new      ->   cmpxchg ptr %p, i8 (zext %old), i8 %new
#include "passes/ir.h"
#include "passes/pipeline.h"

static LLVMTypeRef bit_type(void) { return LLVMInt1TypeInContext(ir_context()); }
static LLVMTypeRef byte_type(void) { return LLVMInt8TypeInContext(ir_context()); }
static bool is_bit(LLVMValueRef value) { return LLVMTypeOf(value) == bit_type(); }

static LLVMValueRef operand_as_byte(LLVMBuilderRef builder, LLVMValueRef access, unsigned index) {
  return LLVMBuildZExtOrBitCast(builder, LLVMGetOperand(access, index), byte_type(), "");
}

static void widen_load(LLVMValueRef load) {
  LLVMBuilderRef builder = ir_before(load);
  LLVMValueRef wide = LLVMBuildLoad2(builder, byte_type(), LLVMGetOperand(load, 0), "");
  LLVMSetOrdering(wide, LLVMGetOrdering(load));
  ir_replace(load, LLVMBuildTrunc(builder, wide, bit_type(), ""));
}

static void widen_exchange(LLVMValueRef exchange) {
  LLVMBuilderRef builder = ir_before(exchange);
  LLVMValueRef expected = operand_as_byte(builder, exchange, 1);
  LLVMValueRef wide = LLVMBuildAtomicCmpXchg(
      builder, LLVMGetOperand(exchange, 0), expected, operand_as_byte(builder, exchange, 2),
      LLVMGetCmpXchgSuccessOrdering(exchange), LLVMGetCmpXchgFailureOrdering(exchange), false);
  LLVMValueRef old =
      LLVMBuildTrunc(builder, LLVMBuildExtractValue(builder, wide, 0, ""), bit_type(), "");
  LLVMValueRef pair =
      LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(exchange)), old, 0, "");
  LLVMValueRef has_exchanged = LLVMBuildExtractValue(builder, wide, 1, "");
  ir_replace(exchange, LLVMBuildInsertValue(builder, pair, has_exchanged, 1, ""));
}

static void widen(LLVMValueRef access) {
  if (LLVMIsALoadInst(access) && is_bit(access) &&
      LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic)
    widen_load(access);
  else if (LLVMIsAAtomicCmpXchgInst(access) && is_bit(LLVMGetOperand(access, 1)))
    widen_exchange(access);
}

void pass_bool_atomics(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function) widen(instruction);
}
