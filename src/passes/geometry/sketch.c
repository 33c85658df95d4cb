#include "passes/geometry/sketch.h"

#include "passes/normalize/regions.h"
#include "passes/normalize/static_loops.h"
#include "passes/variants/steps.h"
#include "passes/variants/variant_bridge.h"
#include "wire/environment.h"
#include "wire/lowering.h"

#define ASK_CALL "__ferry_asks_for"
#define LENGTH_CALL "__ferry_loop_length"

enum { MOST_INLINED_CALLS = 50 };

static void simplify(LLVMValueRef function) {
  ir_run_function_passes(function, "sroa,early-cse,simplifycfg,sroa,early-cse,"
                                   "instcombine<no-verify-fixpoint>,simplifycfg,gvn");
}

static LLVMValueRef first_call_of(const CallGraph *graph, LLVMValueRef function,
                                  const Table *callees) {
  EACH_INSTRUCTION (call, function)
    if (graph_may_call(graph, call, callees)) return call;
  return NULL;
}

static void inline_body(LLVMValueRef region) {
  LLVMValueRef body = LLVMGetOperand(region, REGION_BODY), arguments[LLVMCountParams(body)];
  for (unsigned place = 0; place < COUNT_OF(arguments); place++)
    arguments[place] =
        place < BODY_FIRST_CAPTURE
            ? ir_add_variable(ir_function_of(region), ir_int_type(32))
            : LLVMGetOperand(region, place - BODY_FIRST_CAPTURE + REGION_FIRST_CAPTURE);
  ir_inline(ir_call_function(ir_before(region), body, arguments, COUNT_OF(arguments)));
  LLVMInstructionEraseFromParent(region);
}

static void state_length(LLVMValueRef loop) {
  LLVMBuilderRef builder = ir_before(loop);
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(loop, LOOP_CHUNK));
  LLVMValueRef lower = LLVMBuildLoad2(builder, type, LLVMGetOperand(loop, LOOP_LOWER), "");
  LLVMValueRef upper = LLVMBuildLoad2(builder, type, LLVMGetOperand(loop, LOOP_UPPER), "");
  LLVMValueRef span = LLVMBuildSub(builder, upper, lower, "");
  span = LLVMBuildIntCast2(builder, span, ir_int_type(64), true, "");
  ir_call(builder, ir_void_type(), LENGTH_CALL,
          ARGUMENTS(LLVMBuildAdd(builder, span, ir_int64(1), "")));
}

// The optimizer keeps the call that stands for a region's num_threads.
static void sketch_region(LLVMValueRef region, Depth depth) {
  ir_call(ir_before(region), ir_void_type(), ASK_CALL,
          ARGUMENTS(LLVMGetOperand(region, REGION_THREADS)));
  if (depth == INTO_REGIONS) inline_body(region);
}

static void sketch_regions(LLVMValueRef function, Depth depth) {
  Values regions = {0};
  EACH_INSTRUCTION (region, function)
    if (is_region(region) && !(region_flags(region) & REGION_FOLDS_TEAMS))
      values_add(&regions, region);
  FOR_EACH (region, &regions) sketch_region(*region, depth);
  VECTOR_FREE(&regions);
  EACH_INSTRUCTION (loop, function)
    if (ir_calls(loop, THREADS_LOOP)) state_length(loop);
}

Sketch sketch_make(const CallGraph *graph, const Table *leading, LLVMValueRef kernel, Depth depth) {
  Sketch sketch = {ir_copy_kernel(kernel)};
  LLVMValueRef call = first_call_of(graph, sketch.function, leading);
  for (int i = 0; call && i < MOST_INLINED_CALLS && !is_indirect_call(call) && ir_inline(call); i++)
    call = first_call_of(graph, sketch.function, leading);
  sketch.has_all_regions = !call;
  sketch_regions(sketch.function, depth);
  simplify(sketch.function);
  EACH_INSTRUCTION (at, sketch.function) {
    if (ir_calls(at, ASK_CALL)) values_add(&sketch.asks, LLVMGetOperand(at, 0));
    if (ir_calls(at, LENGTH_CALL) && is_known_at_launch(LLVMGetOperand(at, 0)))
      values_add(&sketch.lengths, LLVMGetOperand(at, 0));
  }
  return sketch;
}

void sketch_free(Sketch *sketch) {
  LLVMDeleteFunction(sketch->function);
  VECTOR_FREE(&sketch->asks);
  VECTOR_FREE(&sketch->lengths);
}

bool sketch_knows_asks(const Sketch *sketch) {
  FOR_EACH (asked, &sketch->asks) {
    if (!is_known_at_launch(*asked)) return false;
  }
  return true;
}

// The sketch need not stay valid, so this may stand before its operands.
static LLVMValueRef larger(const Sketch *sketch, LLVMValueRef most, LLVMValueRef value) {
  LLVMBuilderRef builder = ir_before(ir_after_variables(sketch->function));
  value = LLVMBuildIntCast2(builder, value, ir_int_type(64), true, "");
  return most ? ir_call(builder, ir_int_type(64), "llvm.smax.i64", ARGUMENTS(most, value)) : value;
}

static bool is_given(LLVMValueRef asked) {
  return asked != ir_int32(UINT32_MAX) && is_known_at_launch(asked);
}

LLVMValueRef sketch_most_threads(const Sketch *sketch, bool *are_equal) {
  LLVMValueRef most = NULL, last = NULL;
  bool wants_usual = !sketch->has_all_regions;
  *are_equal = true;
  FOR_EACH (ask, &sketch->asks) {
    LLVMValueRef asked = *ask;
    wants_usual |= !is_given(asked);
    if (!is_given(asked) || asked == last) continue;
    *are_equal &= !last;
    most = larger(sketch, most, last = asked);
  }
  *are_equal &= !wants_usual;
  return most && wants_usual ? larger(sketch, most, ir_int64(USUAL_TEAM_SIZE)) : most;
}

LLVMValueRef sketch_longest_loop(const Sketch *sketch, unsigned count) {
  LLVMValueRef most = NULL;
  FOR_EACH (length, &sketch->lengths) most = larger(sketch, most, *length);
  return sketch->lengths.count < count ? NULL : most;
}
