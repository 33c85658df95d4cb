// Moves the terms of each variant to the host, and gives the variant a parameter for each value
// that the host computes for it.
//
//   define @k_variant_1(i64 %n) {                   @k_variant_1_terms = constant [steps]
//     %pair = call @__ferry_reciprocal(%n, 31)  ->  define @k_variant_1(i64 %n, i64 %0, i64 %1) {
//     call @__ferry_cover(%n, 1)
#include "passes/pipeline.h"
#include "passes/variants/steps.h"

typedef struct {
  LLVMValueRef variant;
  Steps steps;
} Terms;

static bool add_term(Terms *terms, TermStepKind kind, LLVMValueRef call, uint64_t constant) {
  int a = steps_add_value(&terms->steps, LLVMGetOperand(call, 0)), b = a;
  if (kind == STEP_REQUIRE_DISTINCT || kind == STEP_PASS_RECIPROCAL)
    b = steps_add_value(&terms->steps, LLVMGetOperand(call, 1));
  return a != NO_STEP && b != NO_STEP &&
         steps_add(&terms->steps, (TermStep){kind, .a = a, .b = b, .constant = constant}) !=
             NO_STEP;
}

// Of the first of the two parameters. Calls that ask the same share them.
static unsigned place_of_reciprocal(Terms *terms, LLVMValueRef call) {
  int divisor = steps_add_value(&terms->steps, LLVMGetOperand(call, 0));
  int precision = steps_add_value(&terms->steps, LLVMGetOperand(call, 1));
  FOR_EACH (step, &terms->steps) {
    if (step->kind == STEP_PASS_RECIPROCAL && step->a == divisor && step->b == precision)
      return (unsigned)step->constant;
  }
  for (unsigned i = 0; i < 2; i++)
    terms->variant = ir_add_parameter(terms->variant, ir_int_type(64));
  return LLVMCountParams(terms->variant) - 2;
}

static bool pass_reciprocal(Terms *terms, LLVMValueRef call) {
  unsigned place = place_of_reciprocal(terms, call);
  if (!add_term(terms, STEP_PASS_RECIPROCAL, call, place)) return false;
  LLVMValueRef pair = LLVMGetPoison(LLVMTypeOf(call));
  for (unsigned i = 0; i < 2; i++)
    pair =
        LLVMBuildInsertValue(ir_before(call), pair, LLVMGetParam(terms->variant, place + i), i, "");
  LLVMReplaceAllUsesWith(call, pair);
  return true;
}

static bool guess_count(Terms *terms, LLVMValueRef call) {
  terms->variant = ir_add_parameter(terms->variant, ir_int_type(64));
  LLVMBuilderRef builder = ir_before(call);
  LLVMValueRef is_more = LLVMBuildICmp(builder, LLVMIntUGT, LLVMGetOperand(call, 0),
                                       LLVMGetLastParam(terms->variant), "");
  declare_as_milestone(
      ir_callee(ir_call(builder, ir_void_type(), BAIL_OUT_CALL, ARGUMENTS(is_more))));
  LLVMSetOperand(call, 0, ir_int64(1));
  return add_term(terms, STEP_COVER, call, COVER_WITH_FEWEST_TEAMS) &&
         add_term(terms, STEP_GUESS_COUNT, call, 0);
}

static bool move_to_host(Terms *terms, LLVMValueRef call) {
  if (ir_calls(call, GUESS_CALL)) return guess_count(terms, call);
  if (ir_calls(call, RECIPROCAL_CALL)) return pass_reciprocal(terms, call);
  if (ir_calls(call, COVER_CALL))
    return add_term(terms, STEP_COVER, call, LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1)));
  return add_term(terms, ir_calls(call, REQUIRE_CALL) ? STEP_REQUIRE : STEP_REQUIRE_DISTINCT, call,
                  0);
}

// A variant whose terms the host cannot check is of no use.
static void conclude(LLVMValueRef variant) {
  Terms terms = {variant};
  Values calls = {0};
  EACH_INSTRUCTION (call, variant)
    if (states_term(call) && !ir_calls(call, GUESS_CALL)) values_add(&calls, call);
  EACH_INSTRUCTION (call, variant) // its parameter is the last
    if (ir_calls(call, GUESS_CALL)) values_add(&calls, call);
  bool can_check = calls.count;
  FOR_EACH (call, &calls) can_check = can_check && move_to_host(&terms, *call);
  if (can_check) {
    FOR_EACH (call, &calls) LLVMInstructionEraseFromParent(*call);
    variant_set_terms(terms.variant, &terms.steps);
  } else {
    LLVMDeleteFunction(terms.variant);
  }
  VECTOR_FREE(&calls);
  VECTOR_FREE(&terms.steps);
}

void pass_terms(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (is_variant(function)) conclude(function);
}
