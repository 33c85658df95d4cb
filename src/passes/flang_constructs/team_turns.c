// flang reduces among the teams after each `distribute` loop, and not once at the end of `teams`.
// A kernel's records serve only once, so where that may happen twice, the teams take turns instead.
//
//   %is_last = call @__kmpc_nvptx_teams_reduce_nowait_v2(...)
//   if (%is_last == 1) original += own;
//
//   ->   %has_turn = call @__ferry_begin_team_turn()
//        if (%has_turn == 1) original += own;
//        call @__ferry_end_team_turn(%has_turn)
//
// Each turn takes microseconds, so such a kernel gets fewer teams by default. So does one that
// reduces a large array, of which every thread has to set and fold a copy.
#include "passes/flang_constructs/team_turns.h"

#include "passes/lower/environment.h"
#include "passes/pipeline.h"
#include "passes/repair/reductions.h"

enum { MOST_TEAMS_IN_TURN = 256, LARGEST_SMALL_ARRAY = 512 };

static bool leads_to(LLVMBasicBlockRef block, LLVMBasicBlockRef goal, Table *seen) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++) {
    LLVMBasicBlockRef next = LLVMGetSuccessor(branch, way);
    if (table_get(seen, next)) continue;
    table_set(seen, next, true);
    if (next == goal || leads_to(next, goal, seen)) return true;
  }
  return false;
}

// Each function on the way up to the kernel is an outlined construct, with one user.
static bool is_in_loop(LLVMValueRef instruction) {
  Table *seen = table_new();
  LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
  bool repeats = leads_to(block, block, seen);
  table_free(seen);
  LLVMUseRef use = LLVMGetFirstUse(ir_function_of(instruction));
  return repeats || (use && LLVMIsACallInst(LLVMGetUser(use)) && is_in_loop(LLVMGetUser(use)));
}

static void bound_teams_around(LLVMValueRef call) {
  LLVMValueRef environment = environment_around(ir_function_of(call));
  if (environment) environment_bound_teams(environment, MOST_TEAMS_IN_TURN);
}

static void take_turns(LLVMValueRef reduction) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(reduction));
  LLVMValueRef has_turn =
      ir_call(ir_before(reduction), ir_int_type(32), "__ferry_begin_team_turn", NULL, 0);
  ir_call(ir_before(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 1))), ir_void_type(),
          "__ferry_end_team_turn", ARGUMENTS(has_turn));
  ir_replace(reduction, has_turn);
  bound_teams_around(has_turn);
}

static const void *kernel_of(LLVMValueRef call) { return environment_around(ir_function_of(call)); }

static bool has_large_array(LLVMValueRef function) {
  EACH_INSTRUCTION (variable, function)
    if (LLVMIsAAllocaInst(variable) && ir_variable_size(variable) > LARGEST_SMALL_ARRAY)
      return true;
  return false;
}

static void bound_teams_with_arrays(LLVMModuleRef module) {
  Values locked = ir_calls_of(module, ARRAY_UNDER_LOCKS), folds = ir_calls_of(module, ARRAY_FOLD);
  FOR_EACH (call, &locked) bound_teams_around(*call);
  FOR_EACH (call, &folds) {
    if (has_large_array(ir_function_of(*call))) bound_teams_around(*call);
  }
  VECTOR_FREE(&locked);
  VECTOR_FREE(&folds);
}

void pass_team_turns(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  Values reductions = ir_calls_of(module, TEAMS_REDUCTION);
  Table *counts = table_new();
  FOR_EACH (call, &reductions)
    table_set(counts, kernel_of(*call), table_get(counts, kernel_of(*call)) + 1);
  FOR_EACH (call, &reductions) {
    if (LLVMGetMetadata(*call, ir_metadata_kind(UNFOLDED_MARK))) reduce_among_threads_first(*call);
    if (table_get(counts, kernel_of(*call)) > 1 || is_in_loop(*call)) take_turns(*call);
  }
  bound_teams_with_arrays(module);
  table_free(counts);
  VECTOR_FREE(&reductions);
}
