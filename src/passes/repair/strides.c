// Keeps the 32-bit counter of a shared loop from wrapping when clang adds the stride to it.
//
// Between chunks the sum stops at the type's limit, which is beyond every iteration:
//
//   lower += stride   ->   lower = min(lower, MAX - stride) + stride
//
// The innermost loop of a combined construct tests before it adds, and stays one that the optimizer
// can count:
//
//   while (i <= last) { ...; i += stride; }
//
//   ->   if (i <= last) for (;;) { ...; if (i > last - stride) break; i += stride; }
#include "base/text.h"
#include "passes/normalize/static_loops.h"
#include "passes/pipeline.h"

static void saturate(LLVMValueRef sum, bool is_signed) {
  LLVMBuilderRef builder = ir_before(sum);
  LLVMValueRef old = LLVMGetOperand(sum, 0);
  LLVMValueRef room = LLVMBuildSub(builder, ir_int32(is_signed ? INT32_MAX : UINT32_MAX),
                                   LLVMGetOperand(sum, 1), "");
  LLVMValueRef fits = LLVMBuildICmp(builder, is_signed ? LLVMIntSLT : LLVMIntULT, old, room, "");
  LLVMSetOperand(sum, 0, LLVMBuildSelect(builder, fits, old, room, ""));
}

static bool is_load_of(LLVMValueRef value, LLVMValueRef variable) {
  if (LLVMIsACastInst(value)) value = LLVMGetOperand(value, 0);
  return LLVMIsALoadInst(value) && LLVMGetOperand(value, 0) == variable;
}

// The branch on `i <= last` that follows the store at once, or NULL.
static LLVMValueRef test_after(LLVMValueRef store) {
  LLVMValueRef jump = LLVMGetNextInstruction(store);
  if (!ir_is_jump(jump)) return NULL;
  LLVMValueRef test = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(jump, 0));
  if (!ir_is_branch(test)) return NULL;
  LLVMValueRef comparison = LLVMIsAICmpInst(LLVMGetCondition(test));
  if (!comparison || LLVMGetICmpPredicate(comparison) != LLVMIntULE) return NULL;
  return is_load_of(LLVMGetOperand(comparison, 0), LLVMGetOperand(store, 1)) &&
                 LLVMIsALoadInst(LLVMGetOperand(comparison, 1))
             ? test
             : NULL;
}

static LLVMValueRef build_has_more(LLVMBuilderRef builder, LLVMValueRef sum, LLVMValueRef last,
                                   bool is_signed) {
  LLVMValueRef counter = LLVMGetOperand(sum, 0), stride = LLVMGetOperand(sum, 1);
  if (is_signed)
    return LLVMBuildICmp(builder, LLVMIntSLE, counter, LLVMBuildNSWSub(builder, last, stride, ""),
                         "");
  LLVMValueRef end = LLVMBuildNUWAdd(builder, last, ir_int32(1), "");
  LLVMValueRef limit =
      ir_call(builder, ir_int_type(32), "llvm.usub.sat.i32", ARGUMENTS(end, stride));
  return LLVMBuildICmp(builder, LLVMIntULT, counter, limit, "");
}

static void test_before_adding(LLVMValueRef sum, LLVMValueRef store, LLVMValueRef test,
                               bool is_signed) {
  LLVMValueRef jump = LLVMGetNextInstruction(store);
  LLVMBuilderRef builder = ir_before(jump);
  LLVMValueRef last = LLVMInstructionClone(LLVMGetOperand(LLVMGetCondition(test), 1));
  LLVMInsertIntoBuilder(builder, last);
  last = LLVMBuildTruncOrBitCast(builder, last, ir_int_type(32), "");
  LLVMValueRef latch = LLVMBuildCondBr(builder, build_has_more(builder, sum, last, is_signed),
                                       LLVMGetSuccessor(test, 0), LLVMGetSuccessor(test, 1));
  unsigned kind = ir_metadata_kind("llvm.loop");
  LLVMSetMetadata(latch, kind, LLVMGetMetadata(jump, kind));
  LLVMInstructionEraseFromParent(jump);
}

// With chunks of one iteration the bounds are the same, and then the loop over a chunk folds away.
static void join_bounds(LLVMValueRef loop, const Values *steps) {
  if (!deals_single_iterations(loop)) return;
  LLVMValueRef lower = LLVMGetOperand(loop, LOOP_LOWER);
  FOR_EACH (step, steps) {
    if (LLVMGetOperand(*step, 1) == LLVMGetOperand(loop, LOOP_UPPER))
      LLVMSetOperand(
          *step, 0,
          LLVMBuildLoad2(ir_before(*step), LLVMTypeOf(LLVMGetOperand(*step, 0)), lower, ""));
  }
}

static void repair(LLVMValueRef loop) {
  bool is_signed = !text_ends_with(ir_name(ir_callee(loop)), "u");
  Values steps = loop_steps(loop);
  FOR_EACH (step, &steps) {
    LLVMValueRef sum = LLVMGetOperand(*step, 0), test = test_after(*step);
    if (LLVMTypeOf(sum) != ir_int_type(32)) continue;
    test ? test_before_adding(sum, *step, test, is_signed) : saturate(sum, is_signed);
  }
  join_bounds(loop, &steps);
  VECTOR_FREE(&steps);
}

void pass_strides(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    Values loops = {0};
    EACH_INSTRUCTION (instruction, function)
      if (starts_static_loop(instruction)) values_add(&loops, instruction);
    FOR_EACH (loop, &loops) repair(*loop);
    VECTOR_FREE(&loops);
  }
}
