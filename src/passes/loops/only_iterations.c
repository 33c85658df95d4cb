// Lets a thread leave a combined loop after one iteration, if the link finds that the grid covers
// the loop: see variants/covered_loops.c. Its team then has at most a block of iterations.
//
//   for (i = first + thread; i <= last; i += stride) {     is_only = __ferry_is_only_iteration();
//     body(i);                                        ->   body(i);
//   }                                                      if (is_only && stride >= size) break;
#include "passes/lower/environment.h"
#include "passes/normalize/regions.h"
#include "passes/normalize/static_loops.h"
#include "passes/pipeline.h"
#include "passes/variants/variant.h"

static LLVMValueRef build_question(LLVMBasicBlockRef body) {
  LLVMValueRef first = LLVMGetFirstInstruction(body);
  while (LLVMIsAPHINode(first)) first = LLVMGetNextInstruction(first);
  LLVMValueRef call = ir_call(ir_before(first), ir_int_type(1), IS_ONLY_ITERATION, NULL, 0);
  declare_as_milestone(ir_callee(call));
  ir_add_attribute(ir_callee(call), "willreturn");
  return call;
}

static LLVMValueRef build_may_go_on(LLVMValueRef latch, LLVMValueRef test, LLVMValueRef stride) {
  LLVMValueRef is_only = build_question(LLVMGetSuccessor(test, 0));
  LLVMBuilderRef builder = ir_before(latch);
  LLVMValueRef size = LLVMBuildZExtOrBitCast(
      builder, ir_call(builder, ir_int_type(32), BLOCK_SIZE_CALL, NULL, 0), LLVMTypeOf(stride), "");
  LLVMValueRef passes_block = LLVMBuildICmp(builder, LLVMIntUGE, stride, size, "");
  return LLVMBuildNot(builder, LLVMBuildAnd(builder, is_only, passes_block, ""), "");
}

static bool is_test(LLVMValueRef branch) {
  return ir_is_branch(branch) && LLVMIsAICmpInst(LLVMGetCondition(branch));
}

// The block that adds the stride tests for the end itself, or jumps to the test.
static void add_exit(LLVMValueRef sum) {
  LLVMValueRef latch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(sum));
  LLVMValueRef stride = LLVMGetOperand(sum, 1);
  if (is_test(latch)) {
    LLVMValueRef may_go_on = build_may_go_on(latch, latch, stride);
    LLVMSetCondition(latch, LLVMBuildAnd(ir_before(latch), LLVMGetCondition(latch), may_go_on, ""));
    return;
  }
  if (LLVMGetNumSuccessors(latch) != 1) return;
  LLVMValueRef test = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(latch, 0));
  if (!is_test(test) || LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(test, 1)))) return;
  LLVMValueRef may_go_on = build_may_go_on(latch, test, stride);
  LLVMValueRef choice = LLVMBuildCondBr(ir_before(latch), may_go_on, LLVMGetSuccessor(latch, 0),
                                        LLVMGetSuccessor(test, 1));
  unsigned hints = ir_metadata_kind("llvm.loop");
  LLVMSetMetadata(choice, hints, LLVMGetMetadata(latch, hints));
  LLVMInstructionEraseFromParent(latch);
}

// A loop that is no part of a combined construct moves its bounds, and not a counter.
static bool moves_bounds(LLVMValueRef loop) {
  Values steps = loop_steps(loop);
  bool moves = false;
  FOR_EACH (step, &steps) moves |= LLVMGetOperand(*step, 1) == LLVMGetOperand(loop, LOOP_LOWER);
  VECTOR_FREE(&steps);
  return moves;
}

static bool shares_among_threads(LLVMValueRef instruction) {
  return ir_calls(instruction, THREADS_LOOP) && deals_single_iterations(instruction) &&
         !moves_bounds(instruction);
}

// Loops may share their variables, so `seen` has the sums that are done.
static void mark(LLVMValueRef loop, Table *seen) {
  Values sums = loop_sums(loop);
  FOR_EACH (sum, &sums) {
    if (!table_get(seen, *sum)) add_exit(*sum);
    table_set(seen, *sum, true);
  }
  VECTOR_FREE(&sums);
}

// With -g, the body of a region only calls the real one.
static void mark_body(LLVMValueRef body, Table *seen) {
  EACH_INSTRUCTION (instruction, body) {
    if (shares_among_threads(instruction)) mark(instruction, seen);
    if (ir_calls(instruction, string_format("%s_debug__", ir_name(body))))
      mark_body(ir_callee(instruction), seen);
  }
}

// clang lays out the loop over a team's chunks between the calls that start and end it.
static void mark_regions_of(LLVMValueRef distribute, Table *seen) {
  bool is_inside = false;
  EACH_INSTRUCTION (instruction, ir_function_of(distribute)) {
    if (is_inside && is_region(instruction))
      mark_body(LLVMGetOperand(instruction, REGION_BODY), seen);
    if (ir_calls(instruction, "__kmpc_distribute_static_") ||
        ir_calls(instruction, "__kmpc_for_static_fini"))
      is_inside = instruction == distribute;
  }
}

// flang's is inside the region, and shares a team's run among its threads at once.
static void mark_next_loop(LLVMValueRef distribute, Table *seen) {
  LLVMValueRef test = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(distribute));
  if (!is_test(test)) return;
  EACH_IN_BLOCK (instruction, LLVMGetSuccessor(test, 0))
    if (shares_among_threads(instruction)) mark(instruction, seen);
}

void pass_only_iterations(LLVMModuleRef module) {
  Table *seen = table_new();
  Values loops = {0};
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (call, function)
      if (ir_calls(call, DISTRIBUTE) && loop_has_schedule(call, SCHEDULE_DISTRIBUTE_RUNS))
        values_add(&loops, call);
  FOR_EACH (loop, &loops) {
    LLVMValueRef environment = environment_around(ir_function_of(*loop));
    if (environment && environment_says_reduces(environment)) continue;
    hands_bounds_to_region(*loop) ? mark_regions_of(*loop, seen) : mark_next_loop(*loop, seen);
  }
  VECTOR_FREE(&loops);
  table_free(seen);
}
