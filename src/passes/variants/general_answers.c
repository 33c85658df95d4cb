// Answers the questions of wire/lowering.h that no variant has settled, with what holds for any
// launch.
//
//   call @__ferry_grid_covers(i64 %count)     ->   false
//   call @__ferry_is_only_iteration()         ->   false
//   call @__ferry_usually(i1 %condition)      ->   %condition
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

static void answer(LLVMModuleRef module, const char *question, bool repeats_argument) {
  Values calls = ir_calls_of(module, question);
  FOR_EACH (call, &calls)
    ir_replace(*call, repeats_argument ? LLVMGetOperand(*call, 0) : LLVMConstNull(ir_int_type(1)));
  VECTOR_FREE(&calls);
}

void pass_general_answers(LLVMModuleRef module) {
  answer(module, GRID_COVERS, false);
  answer(module, IS_ONLY_ITERATION, false);
  answer(module, USUALLY, true);
}
