// Names the schedule of a `distribute` loop whose chunk the program has left to the compiler.
//
// clang then asks for chunks of one iteration for each thread. A combined loop runs its region, and
// so the team's whole reduction, once for each chunk, and one run for each team does far better.
//
//   %threads = call @__kmpc_get_hardware_num_threads_in_block()
//   call @__kmpc_distribute_static_init_4(_, _, i32 91, ..., i32 %threads)   ->   i32 200
//
// For `teams loop` inside a separate `target`, clang asks the same, but has no region, and runs
// only the first iteration of each chunk. Such a loop may not ask where it runs, so each thread can
// act as a team of its own:
//
//   call @teams(_, _, captures)   ->   call @__ferry_parallel(..., ptr @teams, captures)
//   with i32 201 for the schedule, and a reduction among the threads before that among the teams
#include "base/text.h"
#include "passes/normalize/regions.h"
#include "passes/normalize/static_loops.h"
#include "passes/pipeline.h"
#include "passes/repair/reductions.h"
#include "wire/lowering.h"

// NULL if the loop's own iterations have regions, which then need the team's threads.
static LLVMValueRef call_to_make_region_of(LLVMValueRef teams) {
  EACH_INSTRUCTION (instruction, teams)
    if (is_region(instruction)) return NULL;
  LLVMUseRef use = LLVMGetFirstUse(teams);
  bool is_called_once = use && !LLVMGetNextUse(use) && ir_callee(LLVMGetUser(use)) == teams;
  return is_called_once && LLVMCountParams(teams) >= BODY_FIRST_CAPTURE ? LLVMGetUser(use) : NULL;
}

static void set_context_before(LLVMValueRef instruction, LLVMValueRef context) {
  ir_call(ir_before(instruction), ir_void_type(), SET_CONTEXT, ARGUMENTS(context));
}

// To its iterations a thread is still the team's only one, so a loop that they share out is all
// that thread's. One level deeper, that holds.
static void run_iterations_alone(LLVMValueRef loop, const char *last_call) {
  LLVMValueRef teams = ir_function_of(loop), next = LLVMGetNextInstruction(loop);
  LLVMValueRef context =
      ir_call(ir_before(ir_after_variables(teams)), ir_int_type(32), GET_CONTEXT, NULL, 0);
  set_context_before(
      next, LLVMBuildAdd(ir_before(next), context, ir_int32(1 << CONTEXT_LEVEL_SHIFT), ""));
  EACH_INSTRUCTION (instruction, teams)
    if (ir_calls(instruction, last_call) || LLVMIsAReturnInst(instruction))
      set_context_before(instruction, context);
}

static void give_iterations_to_threads(LLVMValueRef loop, LLVMValueRef call) {
  LLVMValueRef teams = ir_function_of(loop);
  LLVMSetOperand(loop, LOOP_SCHEDULE, ir_int32(SCHEDULE_DISTRIBUTE_THREADS));
  run_iterations_alone(loop, TEAMS_REDUCTION);
  EACH_INSTRUCTION (instruction, teams)
    if (ir_calls(instruction, TEAMS_REDUCTION)) reduce_among_threads_first(instruction);
  Values captures = {0};
  for (unsigned place = BODY_FIRST_CAPTURE; place < LLVMGetNumArgOperands(call); place++)
    values_add(&captures, LLVMGetOperand(call, place));
  region_build(ir_before(call), REGION_IS_CHUNK, teams, &captures);
  LLVMInstructionEraseFromParent(call);
  VECTOR_FREE(&captures);
}

static bool has_default_chunk(LLVMValueRef loop) {
  LLVMValueRef chunk = LLVMGetOperand(loop, LOOP_CHUNK);
  if (LLVMIsACastInst(chunk)) chunk = LLVMGetOperand(chunk, 0);
  return ir_calls(chunk, "__kmpc_get_hardware_num_threads_in_block");
}

// clang cuts each chunk to the loop's end, and the runtime has cut a run already.
static void drop_cut(LLVMValueRef loop) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(loop));
  if (!ir_is_branch(branch)) return;
  LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(branch));
  LLVMValueRef upper = test ? LLVMIsALoadInst(LLVMGetOperand(test, 0)) : NULL;
  if (upper && LLVMGetOperand(upper, 0) == LLVMGetOperand(loop, LOOP_UPPER) &&
      (LLVMGetICmpPredicate(test) == LLVMIntSGT || LLVMGetICmpPredicate(test) == LLVMIntUGT))
    LLVMSetCondition(branch, LLVMConstNull(ir_int_type(1)));
}

// A counter at its type's limit shows the optimizer that the loop over the runs ends at once.
static void give_one_run_to_each_team(LLVMValueRef loop) {
  LLVMSetOperand(loop, LOOP_SCHEDULE, ir_int32(SCHEDULE_DISTRIBUTE_RUNS));
  drop_cut(loop);
  bool is_signed = !text_ends_with(ir_name(ir_callee(loop)), "u");
  Values steps = loop_steps(loop);
  FOR_EACH (step, &steps) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(*step, 0));
    uint64_t limit = UINT64_MAX >> (64 - LLVMGetIntTypeWidth(type) + is_signed);
    LLVMSetOperand(*step, 0, LLVMConstInt(type, limit, false));
  }
  VECTOR_FREE(&steps);
}

static void name_schedule(LLVMValueRef loop) {
  LLVMValueRef call, chunk = LLVMGetOperand(loop, LOOP_CHUNK);
  if (hands_bounds_to_region(loop))
    give_one_run_to_each_team(loop);
  else if ((call = call_to_make_region_of(ir_function_of(loop))))
    give_iterations_to_threads(loop, call);
  else
    LLVMSetOperand(loop, LOOP_CHUNK, LLVMConstInt(LLVMTypeOf(chunk), 1, false));
}

void pass_distribute(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    EACH_INSTRUCTION (instruction, function) {
      if (ir_calls(instruction, DISTRIBUTE) && has_default_chunk(instruction))
        name_schedule(instruction);
      else if (is_marked_teams_loop(instruction))
        run_iterations_alone(instruction, "__kmpc_for_static_fini");
    }
  }
}
