// Gives a combined loop that reduces its `distribute` call again. clang 23 leaves all the sharing
// to the region's own call, and so never learns which team had the last iteration.
//
//   lower = 0; upper = last;              lower = 0; upper = last;
//   stride = 1; is_last = 0;              stride = 1; is_last = 0;
//                                    ->   __kmpc_distribute_static_init_4(91, ..., threads);
//   parallel(region, lower, upper);       if (lower <= last) parallel(region, lower, upper);
//                                         __kmpc_distribute_static_fini();
//
// In the region, schedule 93 becomes 33. normalize/distribute.c then gives each team one run of
// chunks, so there need be no loop over them.
#include "base/text.h"
#include "passes/host/last_value.h"
#include "passes/host/map_arrays.h"
#include "passes/normalize/static_loops.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

#include <string.h>

enum { SCHEDULE_FUSED = 93, PARALLEL_CAPTURES = 7 };

static _Noreturn void refuse(LLVMValueRef instruction) {
  ir_die_at(
      instruction,
      error_advise(error_new(ERROR_INVALID, "Ferry cannot follow what clang has made of this loop"),
                   "give it the clause schedule(static, 1)"));
}

// With -g, the body of a region only calls the real one.
static LLVMValueRef parallel_call_of(LLVMValueRef body) {
  EACH_USE (use, body) {
    LLVMValueRef user = LLVMGetUser(use);
    if (ir_calls(user, "__kmpc_parallel_")) return user;
    if (ir_callee(user) == body && text_ends_with(ir_name(body), "_debug__"))
      return parallel_call_of(ir_function_of(user));
  }
  return NULL;
}

// The load of a bound, which are the first two captures.
static LLVMValueRef captured_bound(LLVMValueRef parallel, unsigned place) {
  LLVMValueRef captures = LLVMGetOperand(parallel, PARALLEL_CAPTURES), array;
  for (LLVMValueRef at = parallel; at; at = instruction_before(at)) {
    if (!LLVMIsAStoreInst(at) || !LLVMIsAGetElementPtrInst(array = LLVMGetOperand(at, 1)) ||
        LLVMGetOperand(array, 0) != captures || !is_number(LLVMGetOperand(array, 2), place))
      continue;
    LLVMValueRef value = LLVMGetOperand(at, 0);
    while (LLVMIsACastInst(value)) value = LLVMGetOperand(value, 0);
    if (LLVMIsALoadInst(value)) return value;
  }
  refuse(parallel);
}

// The store after `store`, which starts another of the loop's variables at `number`.
static LLVMValueRef next_start(LLVMValueRef store, uint64_t number) {
  LLVMValueRef next = LLVMGetNextInstruction(store);
  while (next && !LLVMIsAStoreInst(next)) next = LLVMGetNextInstruction(next);
  if (!next || !is_number(LLVMGetOperand(next, 0), number)) refuse(store);
  return next;
}

// A team with no iterations has a run that starts after the end.
static void skip_unless(LLVMValueRef has_work, LLVMValueRef first, LLVMValueRef parallel) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(first), work = ir_split_before(first);
  LLVMBasicBlockRef after = ir_split_before(LLVMGetNextInstruction(parallel));
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
  LLVMBuildCondBr(ir_before(jump), has_work, work, after);
  LLVMInstructionEraseFromParent(jump);
}

static void distribute(LLVMValueRef loop, LLVMValueRef parallel) {
  LLVMValueRef first = captured_bound(parallel, 0), lower = LLVMGetOperand(first, 0);
  LLVMValueRef upper = LLVMGetOperand(captured_bound(parallel, 1), 0);
  LLVMValueRef stride = next_start(last_value_first_store(upper), 1),
               is_last = next_start(stride, 0);
  LLVMTypeRef counter = LLVMTypeOf(first);
  const char *suffix = ir_name(ir_callee(loop)) + strlen(THREADS_LOOP);
  LLVMValueRef ident = LLVMGetOperand(parallel, 0), thread = ir_int32(0);

  LLVMBuilderRef builder = ir_before(first);
  LLVMValueRef last = LLVMBuildLoad2(builder, counter, upper, "");
  LLVMValueRef threads =
      ir_call(builder, ir_int_type(32), "__kmpc_get_hardware_num_threads_in_block", NULL, 0);
  ir_call(builder, ir_void_type(), string_format(DISTRIBUTE "%s", suffix),
          ARGUMENTS(ident, thread, ir_int32(SCHEDULE_DISTRIBUTE_CHUNKED),
                    LLVMGetOperand(is_last, 1), lower, upper, LLVMGetOperand(stride, 1),
                    LLVMConstInt(counter, 1, false),
                    LLVMBuildZExtOrBitCast(builder, threads, counter, "")));
  LLVMValueRef start = LLVMBuildLoad2(builder, counter, lower, "");
  skip_unless(LLVMBuildICmp(builder, text_ends_with(suffix, "u") ? LLVMIntULE : LLVMIntSLE, start,
                            last, ""),
              first, parallel);
  LLVMBasicBlockRef after = LLVMGetSuccessor(LLVMGetNextInstruction(parallel), 0);
  ir_call(ir_before(LLVMGetFirstInstruction(after)), ir_void_type(),
          "__kmpc_distribute_static_fini", ARGUMENTS(ident, thread));
}

void pass_fused_loops(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    EACH_INSTRUCTION (loop, function) {
      if (!ir_calls(loop, THREADS_LOOP) || !loop_has_schedule(loop, SCHEDULE_FUSED)) continue;
      LLVMValueRef parallel = parallel_call_of(function);
      if (!parallel) refuse(loop);
      distribute(loop, parallel);
      LLVMSetOperand(loop, LOOP_SCHEDULE, ir_int32(SCHEDULE_STATIC_CHUNKED));
    }
  }
}
