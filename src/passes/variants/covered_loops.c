// Gives a combined loop a variant for a grid with a thread for each iteration, as CUDA programmers
// launch. It has no loop, and its counter is known to fit 31 bits.
//
//   if (__ferry_grid_covers(n)) ... else ...            __ferry_cover(n, 1)
//   for (i = first + thread; i <= last; i += size) ->   i = team * size + thread
//     body(i); if (__ferry_is_only_iteration()) break   if (i < n) body(i)
//
// If only threads with an iteration do anything, the host may leave out the teams with none. Such
// a variant may also have a count that is in device memory: see bail_outs.c.
#include "passes/analysis/origins.h"
#include "passes/lower/environment.h"
#include "passes/pipeline.h"
#include "passes/variants/paths.h"
#include "passes/variants/steps.h"

#include <string.h>

// Each of its variants holds a copy of it.
enum { LARGEST_KERNEL_TO_GUESS_FOR = 600 };

// Its scratch memory has a record for each team.
static bool reduces(LLVMValueRef kernel) {
  LLVMValueRef environment = environment_of(kernel);
  return environment && environment_says_reduces(environment);
}

static bool can_cover(LLVMValueRef kernel) {
  unsigned counts = 0;
  bool has_iteration = false, knows_counts = true;
  EACH_INSTRUCTION (call, kernel) {
    has_iteration |= ir_calls(call, IS_ONLY_ITERATION);
    if (!ir_calls(call, GRID_COVERS)) continue;
    knows_counts &= is_known_at_launch(LLVMGetOperand(call, 0));
    counts++;
  }
  bool can_guess = counts == 1 && instruction_count_of(kernel) <= LARGEST_KERNEL_TO_GUESS_FOR;
  return counts && has_iteration && (knows_counts || can_guess) && !reduces(kernel);
}

static LLVMValueRef place_after(LLVMValueRef variant, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value)) return ir_after_variables(variant);
  LLVMValueRef next = LLVMGetNextInstruction(value);
  while (LLVMIsAPHINode(next)) next = LLVMGetNextInstruction(next);
  return next;
}

// The count is then small for all who use it, so the kernel can compute it in 32 bits.
static void require_cover(LLVMValueRef variant, LLVMValueRef count) {
  LLVMBuilderRef builder = ir_before(place_after(variant, count));
  const char *term = is_known_at_launch(count) ? COVER_CALL : GUESS_CALL;
  if (!LLVMIsConstant(count)) {
    LLVMValueRef small = LLVMBuildAnd(builder, count, ir_int64(INT32_MAX), "");
    LLVMReplaceAllUsesWith(count, small);
    LLVMSetOperand(small, 0, count);
  }
  ir_call(builder, ir_void_type(), term, ARGUMENTS(count, ir_int32(COVER_WITH_ALL_TEAMS)));
}

static void answer(LLVMValueRef call) {
  LLVMValueRef yes = LLVMConstAllOnes(ir_int_type(1));
  if (ir_calls(call, IS_ONLY_ITERATION)) {
    LLVMReplaceAllUsesWith(call, yes);
  } else if (ir_calls(call, GRID_COVERS)) {
    require_cover(ir_function_of(call), LLVMGetOperand(call, 0));
    ir_replace(call, yes);
  } else if (ir_calls(call, USUALLY) && is_known_at_launch(LLVMGetOperand(call, 0))) {
    ir_call(ir_before(call), ir_void_type(), REQUIRE_CALL, ARGUMENTS(LLVMGetOperand(call, 0)));
    ir_replace(call, yes);
  }
}

static bool writes_to_stack(LLVMValueRef store) {
  Origins origins = origins_of(ir_module_of(store), ir_accessed_address(store));
  bool is_on_stack = true;
  FOR_EACH (object, &origins.objects) is_on_stack &= LLVMIsAAllocaInst(*object) != NULL;
  VECTOR_FREE(&origins.objects);
  return is_on_stack;
}

static bool has_effect(LLVMValueRef instruction) {
  return ir_may_write(instruction) && !is_only_a_note(instruction) &&
         !(LLVMIsAStoreInst(instruction) && writes_to_stack(instruction));
}

static bool starts_iteration(LLVMValueRef call) { return ir_calls(call, IS_ONLY_ITERATION); }
static bool guesses(LLVMValueRef call) { return ir_calls(call, GUESS_CALL); }

static bool is_barrier(LLVMValueRef call) { return ir_calls(call, "llvm.nvvm.barrier"); }

static bool may_depend_on_team(LLVMValueRef call) {
  return ir_calls(call, TEAM_NUMBER_CALL) ||
         (LLVMIsACallInst(call) && !LLVMIsAIntrinsicInst(call) && !is_only_a_note(call));
}

static bool does_more_than_compute(LLVMValueRef instruction) {
  return !is_barrier(instruction) && (starts_iteration(instruction) || has_effect(instruction) ||
                                      (ir_may_read(instruction) && !is_only_a_note(instruction)));
}

// Lowering keeps a team's iterations from overwriting the bounds that its threads still read. The
// host guesses only for several teams, where that would race with the other teams' reads anyway.
static void drop_barrier_after_bounds(LLVMValueRef variant, LLVMValueRef guess) {
  if (can_start_with(variant, may_depend_on_team, guesses) ||
      can_start_with(variant, has_effect, guesses) ||
      can_reach(guess, does_more_than_compute, is_barrier))
    return;
  Values barriers = {0};
  EACH_INSTRUCTION (instruction, variant)
    if (is_barrier(instruction)) values_add(&barriers, instruction);
  if (barriers.count == 1 && !LLVMGetFirstUse(*barriers.items))
    LLVMInstructionEraseFromParent(*barriers.items);
  VECTOR_FREE(&barriers);
}

// The kernel's own code can take over only while nothing has been done.
static bool can_bail_out(LLVMValueRef variant) {
  EACH_INSTRUCTION (instruction, variant)
    if (has_effect(instruction) && can_reach(instruction, guesses, guesses)) return false;
  return true;
}

static bool reads_grid_size(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction)) return false;
  LLVMValueRef called = LLVMGetCalledValue(instruction);
  size_t length;
  if (LLVMIsAInlineAsm(called)) return strstr(LLVMGetInlineAsmAsmString(called, &length), "nctaid");
  return ir_calls(instruction, "llvm.nvvm.read.ptx.sreg.nctaid");
}

static void conclude(LLVMValueRef variant, const Table *grid_readers) {
  LLVMValueRef guess = NULL;
  EACH_INSTRUCTION (call, variant)
    if (guesses(call)) guess = call;
  if (guess) drop_barrier_after_bounds(variant, guess);
  bool can_tell =
      table_get(grid_readers, variant) || can_start_with(variant, has_effect, starts_iteration);
  if (guess && (can_tell || !can_bail_out(variant))) {
    LLVMDeleteFunction(variant);
    return;
  }
  EACH_INSTRUCTION (call, variant) {
    if (starts_iteration(call))
      LLVMInstructionEraseFromParent(call);
    else if (ir_calls(call, COVER_CALL) && !can_tell)
      LLVMSetOperand(call, 1, ir_int32(COVER_WITH_FEWEST_TEAMS));
  }
}

void pass_covered_loops(LLVMModuleRef module) {
  Values kernels = fastest_versions(module), variants = {0};
  FOR_EACH (kernel, &kernels) {
    if (can_cover(*kernel)) values_add(&variants, variant_add(*kernel));
  }
  FOR_EACH (variant, &variants) {
    EACH_INSTRUCTION (instruction, *variant) answer(instruction);
    variant_simplify(*variant);
  }
  CallGraph graph = graph_build(module);
  Table *grid_readers = graph_functions_reaching(&graph, reads_grid_size, INTO_REGIONS);
  FOR_EACH (variant, &variants) conclude(*variant, grid_readers);
  table_free(grid_readers);
  graph_free(&graph);
  VECTOR_FREE(&variants);
  VECTOR_FREE(&kernels);
}
