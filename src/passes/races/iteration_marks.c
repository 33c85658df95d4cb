// Tells the checker where each iteration of clang's shared loops begins. The optimizer cannot see
// into the call, so it moves no access to another iteration. flang's loops get theirs in
// flang/builder/loops.c.
//
//   %first = load %lower; store %first, %counter
//   test: br (load %counter <= %upper), %body, %done
//   body: ...                                       ->   body: __ferry_race_iteration(%counter)
//         store (load %counter + 1), %counter; br %test
#include "passes/pipeline.h"
#include "passes/races/checked.h"
#include "wire/race_marks.h"

enum { STATIC_LOWER_BOUND = 4, DISPATCH_LOWER_BOUND = 3 };

static bool is_step(LLVMValueRef store, LLVMValueRef counter) {
  if (!LLVMIsAStoreInst(store) || LLVMGetOperand(store, 1) != counter) return false;
  LLVMValueRef sum = LLVMIsABinaryOperator(LLVMGetOperand(store, 0));
  if (!sum || LLVMGetInstructionOpcode(sum) != LLVMAdd) return false;
  LLVMValueRef old = LLVMIsALoadInst(LLVMGetOperand(sum, 0));
  return old && LLVMGetOperand(old, 0) == counter;
}

static void mark_loop(LLVMValueRef step, LLVMValueRef counter) {
  LLVMValueRef back = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(step));
  if (!ir_is_jump(back)) return;
  LLVMValueRef test = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(back, 0));
  if (!ir_is_branch(test)) return;
  LLVMBasicBlockRef body = LLVMGetSuccessor(test, 0);
  body = ir_split_edges(LLVMGetInstructionParent(test), body);
  LLVMBuilderRef builder = ir_before(LLVMGetBasicBlockTerminator(body));
  LLVMValueRef number = LLVMBuildLoad2(builder, LLVMGetAllocatedType(counter), counter, "");
  ir_call(builder, ir_void_type(), RACE_ITERATION_HOOK,
          ARGUMENTS(LLVMBuildIntCast2(builder, number, ir_int_type(64), false, "")));
}

// The counter is the variable that a load of the lower bound is stored to.
static void find_counters(LLVMValueRef lower_bound, Table *counters) {
  EACH_USE (use, lower_bound) {
    if (!LLVMIsALoadInst(LLVMGetUser(use))) continue;
    EACH_USE (copy, LLVMGetUser(use)) {
      LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(copy));
      if (store && LLVMIsAAllocaInst(LLVMGetOperand(store, 1)))
        table_set(counters, LLVMGetOperand(store, 1), true);
    }
  }
}

static void mark_loops(LLVMValueRef function) {
  Table *counters = table_new();
  Values steps = {0};
  EACH_INSTRUCTION (call, function) {
    if (ir_calls(call, "__kmpc_for_static_init"))
      find_counters(LLVMGetOperand(call, STATIC_LOWER_BOUND), counters);
    if (ir_calls(call, "__kmpc_dispatch_next"))
      find_counters(LLVMGetOperand(call, DISPATCH_LOWER_BOUND), counters);
  }
  EACH_INSTRUCTION (store, function) {
    LLVMValueRef counter = LLVMIsAStoreInst(store) ? LLVMGetOperand(store, 1) : NULL;
    if (counter && table_get(counters, counter) && is_step(store, counter))
      values_add(&steps, store);
  }
  FOR_EACH (step, &steps) mark_loop(*step, LLVMGetOperand(*step, 1));
  VECTOR_FREE(&steps);
  table_free(counters);
}

void pass_iteration_marks(LLVMModuleRef module) {
  if (!is_checked(module) || ir_is_from(module, "flang")) return;
  EACH_FUNCTION (function, module) mark_loops(function);
}
