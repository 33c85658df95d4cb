// Mends the host's version of a combined loop with schedule(static, 1). clang steps from one of a
// thread's iterations to the next by libomp's stride, which in a team of one thread is the whole
// loop's length.
//
//   __kmpc_for_static_init_4(..., &stride, 1, 1);        __kmpc_for_static_init_4(...);
//   for (i = lower; i <= last; i += stride)         ->   stride = omp_get_num_threads();
#include "passes/normalize/static_loops.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

static bool has_single_chunks(LLVMValueRef loop) {
  return is_number(LLVMGetOperand(loop, LOOP_CHUNK), 1) &&
         (loop_has_schedule(loop, SCHEDULE_STATIC_CHUNKED) ||
          loop_has_schedule(loop, SCHEDULE_STATIC_CHUNKED_SIMD));
}

// Any other loop adds the stride to its bounds, and runs all that lies between those.
static bool steps_its_counter(LLVMValueRef loop) {
  Values steps = loop_steps(loop);
  bool does = false;
  FOR_EACH (step, &steps)
    does |= LLVMGetOperand(*step, 1) != LLVMGetOperand(loop, LOOP_LOWER) &&
            LLVMGetOperand(*step, 1) != LLVMGetOperand(loop, LOOP_UPPER);
  VECTOR_FREE(&steps);
  return does;
}

// With the `simd` modifier libomp would give each thread one long chunk.
static void set_stride(LLVMValueRef loop) {
  LLVMSetOperand(loop, LOOP_SCHEDULE, ir_int32(SCHEDULE_STATIC_CHUNKED));
  LLVMBuilderRef builder = ir_before(LLVMGetNextInstruction(loop));
  LLVMValueRef threads = ir_call(builder, ir_int_type(32), "omp_get_num_threads", NULL, 0);
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(loop, LOOP_CHUNK));
  LLVMBuildStore(builder, LLVMBuildZExtOrBitCast(builder, threads, type, ""),
                 LLVMGetOperand(loop, LOOP_STRIDE));
}

void pass_single_strides(LLVMModuleRef module) {
  if (!ir_is_from(module, "clang")) return;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (loop, function)
      if (ir_calls(loop, THREADS_LOOP) && LLVMIsACallInst(loop) && has_single_chunks(loop) &&
          steps_its_counter(loop))
        set_stride(loop);
}
