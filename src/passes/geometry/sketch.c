#include "passes/geometry/sketch.h"

#include "passes/normalize/regions.h"
#include "passes/normalize/static_loops.h"
#include "passes/variants/steps.h"
#include "passes/variants/variant_bridge.h"
#include "wire/environment.h"
#include "wire/lowering.h"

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

Sketch sketch_make(const CallGraph *graph, const Table *leading, LLVMValueRef kernel) {
  Sketch sketch = {ir_copy_kernel(kernel)};
  LLVMValueRef call = first_call_of(graph, sketch.function, leading);
  for (int i = 0; call && i < MOST_INLINED_CALLS && !is_indirect_call(call) && ir_inline(call); i++)
    call = first_call_of(graph, sketch.function, leading);
  sketch.has_all_regions = !call;
  simplify(sketch.function);
  EACH_INSTRUCTION (region, sketch.function)
    if (is_region(region) && !(region_flags(region) & REGION_FOLDS_TEAMS))
      values_add(&sketch.regions, region);
  return sketch;
}

void sketch_free(Sketch *sketch) {
  LLVMDeleteFunction(sketch->function);
  VECTOR_FREE(&sketch->regions);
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
  FOR_EACH (region, &sketch->regions) {
    LLVMValueRef asked = LLVMGetOperand(*region, REGION_THREADS);
    wants_usual |= !is_given(asked);
    if (!is_given(asked) || asked == last) continue;
    *are_equal &= !last;
    most = larger(sketch, most, last = asked);
  }
  *are_equal &= !wants_usual;
  return most && wants_usual ? larger(sketch, most, ir_int64(USUAL_TEAM_SIZE)) : most;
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

LLVMValueRef sketch_longest_loop(Sketch *sketch, unsigned count) {
  FOR_EACH (region, &sketch->regions) inline_body(*region);
  VECTOR_CLEAR(&sketch->regions);
  EACH_INSTRUCTION (loop, sketch->function)
    if (ir_calls(loop, THREADS_LOOP)) state_length(loop);
  simplify(sketch->function);
  Values lengths = {0};
  EACH_INSTRUCTION (call, sketch->function)
    if (ir_calls(call, LENGTH_CALL) && is_known_at_launch(LLVMGetOperand(call, 0)))
      values_add(&lengths, LLVMGetOperand(call, 0));
  LLVMValueRef most = NULL;
  FOR_EACH (length, &lengths) most = larger(sketch, most, *length);
  if (lengths.count < count) most = NULL;
  VECTOR_FREE(&lengths);
  return most;
}
