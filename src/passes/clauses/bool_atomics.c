// Widens the atomic operations with which clang combines a section of an array of bool. It gives
// them the type of one bit, which is not valid IR and crashes the back end. Release 18 does the
// same to the plain loads beside them, and gives those the range of a byte.
//
//   %old = load atomic i1, ptr %p             ->   %old = trunc (load atomic i8, ptr %p) to i1
//   cmpxchg ptr %p, i1 %old, i8 %new          ->   cmpxchg ptr %p, i8 (zext %old), i8 %new
#include "passes/ir.h"
#include "passes/pipeline.h"

static bool is_bit(LLVMValueRef value) { return LLVMTypeOf(value) == ir_int_type(1); }

static LLVMValueRef as_byte(LLVMBuilderRef builder, LLVMValueRef value) {
  return LLVMBuildZExtOrBitCast(builder, value, ir_int_type(8), "");
}

static LLVMValueRef as_bit(LLVMBuilderRef builder, LLVMValueRef value) {
  return LLVMBuildTrunc(builder, value, ir_int_type(1), "");
}

static void widen_load(LLVMValueRef load) {
  LLVMBuilderRef builder = ir_before(load);
  LLVMValueRef byte = LLVMBuildLoad2(builder, ir_int_type(8), LLVMGetOperand(load, 0), "");
  LLVMSetOrdering(byte, LLVMGetOrdering(load));
  LLVMSetVolatile(byte, LLVMGetVolatile(load));
  ir_replace(load, as_bit(builder, byte));
}

static void widen_exchange(LLVMValueRef exchange) {
  LLVMBuilderRef builder = ir_before(exchange);
  LLVMValueRef expected = as_byte(builder, LLVMGetOperand(exchange, 1));
  LLVMValueRef wide = LLVMBuildAtomicCmpXchg(
      builder, LLVMGetOperand(exchange, 0), expected, as_byte(builder, LLVMGetOperand(exchange, 2)),
      LLVMGetCmpXchgSuccessOrdering(exchange), LLVMGetCmpXchgFailureOrdering(exchange), false);
  LLVMValueRef found = as_bit(builder, LLVMBuildExtractValue(builder, wide, 0, ""));
  LLVMValueRef pair =
      LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(exchange)), found, 0, "");
  ir_replace(exchange, LLVMBuildInsertValue(builder, pair,
                                            LLVMBuildExtractValue(builder, wide, 1, ""), 1, ""));
}

static void widen_update(LLVMValueRef update) {
  LLVMBuilderRef builder = ir_before(update);
  LLVMValueRef wide = LLVMBuildAtomicRMW(
      builder, LLVMGetAtomicRMWBinOp(update), LLVMGetOperand(update, 0),
      as_byte(builder, LLVMGetOperand(update, 1)), LLVMGetOrdering(update), false);
  ir_replace(update, as_bit(builder, wide));
}

void pass_bool_atomics(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    EACH_INSTRUCTION (at, function) {
      if (LLVMIsALoadInst(at) && is_bit(at))
        widen_load(at);
      else if (LLVMIsAAtomicCmpXchgInst(at) && is_bit(LLVMGetOperand(at, 1)))
        widen_exchange(at);
      else if (LLVMIsAAtomicRMWInst(at) && is_bit(at))
        widen_update(at);
    }
  }
}
