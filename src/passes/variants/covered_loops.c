// Gives a combined loop a variant for a grid with a thread for each iteration, as CUDA programmers
// launch. It has no loop, and its counter is known to fit 31 bits.
//
//   if (__ferry_grid_covers(n)) ... else ...            __ferry_cover(n, 1)
//   for (i = first + thread; i <= last; i += size) ->   i = team * size + thread
//     body(i); if (__ferry_is_only_iteration()) break   if (i < n) body(i)
//
// If only threads with an iteration do anything, the host may leave out the teams with none.
#include "passes/analysis/origins.h"
#include "passes/lower/environment.h"
#include "passes/pipeline.h"
#include "passes/variants/steps.h"
#include "wire/environment.h"

#include <string.h>

// Its scratch memory has a record for each team.
static bool reduces(LLVMValueRef kernel) {
  LLVMValueRef environment = LLVMGetNamedGlobal(
      LLVMGetGlobalParent(kernel), string_format("%s" KERNEL_ENVIRONMENT_SUFFIX, ir_name(kernel)));
  return environment && environment_says_reduces(environment);
}

static bool can_cover(LLVMValueRef kernel) {
  bool has_count = false, has_iteration = false;
  EACH_INSTRUCTION (call, kernel) {
    has_iteration |= ir_calls(call, IS_ONLY_ITERATION);
    if (!ir_calls(call, GRID_COVERS)) continue;
    if (!is_known_at_launch(LLVMGetOperand(call, 0))) return false;
    has_count = true;
  }
  return has_count && has_iteration && !reduces(kernel);
}

// The count is then small for all who use it, so the kernel can compute it in 32 bits.
static void require_cover(LLVMValueRef variant, LLVMValueRef count) {
  LLVMBuilderRef builder = ir_before(LLVMIsAInstruction(count) ? LLVMGetNextInstruction(count)
                                                               : ir_after_variables(variant));
  if (!LLVMIsConstant(count)) {
    LLVMValueRef small = LLVMBuildAnd(builder, count, ir_int64(INT32_MAX), "");
    LLVMReplaceAllUsesWith(count, small);
    LLVMSetOperand(small, 0, count);
  }
  ir_call(builder, ir_void_type(), COVER_CALL, ARGUMENTS(count, ir_int32(COVER_WITH_ALL_TEAMS)));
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

static bool acts_without_iteration(LLVMBasicBlockRef block, Table *seen) {
  if (table_get(seen, block)) return false;
  table_set(seen, block, true);
  EACH_IN_BLOCK (instruction, block) {
    if (ir_calls(instruction, IS_ONLY_ITERATION)) return false;
    if (has_effect(instruction)) return true;
  }
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++)
    if (acts_without_iteration(LLVMGetSuccessor(branch, way), seen)) return true;
  return false;
}

static bool reads_grid_size(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction)) return false;
  LLVMValueRef called = LLVMGetCalledValue(instruction);
  size_t length;
  if (LLVMIsAInlineAsm(called)) return strstr(LLVMGetInlineAsmAsmString(called, &length), "nctaid");
  return ir_calls(instruction, "llvm.nvvm.read.ptx.sreg.nctaid");
}

static void conclude(LLVMValueRef variant, const Table *grid_readers) {
  Table *seen = table_new();
  bool can_tell = table_get(grid_readers, variant) ||
                  acts_without_iteration(LLVMGetEntryBasicBlock(variant), seen);
  table_free(seen);
  EACH_INSTRUCTION (call, variant) {
    if (ir_calls(call, IS_ONLY_ITERATION))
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
