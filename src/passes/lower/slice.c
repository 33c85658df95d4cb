#include "passes/lower/slice.h"

#include "base/text.h"
#include "passes/lower/kernel.h"
#include "passes/normalize/regions.h"

#define BROADCAST_NAME "broadcast"

typedef struct {
  Slice slice;
  Table *deciders; // from a block to the Values of the branches that decide whether it runs
  Table *reached;  // blocks that every thread must reach
  Values pending;
} Search;

static const char *const own_to_each_thread[] = {
    "llvm.nvvm.read.ptx.sreg.tid",
    "llvm.nvvm.read.ptx.sreg.lane",
    "llvm.nvvm.read.ptx.sreg.warpid",
    "llvm.amdgcn.workitem",
    "llvm.amdgcn.mbcnt",
    "llvm.frameaddress",
};

// Whether each thread can run it, and gets what the main thread does.
static bool is_uniform(LLVMValueRef instruction) {
  if (has_runner(instruction, BY_MAIN_THREAD)) return false;
  if (has_runner(instruction, BY_EVERY_THREAD) || is_region(instruction)) return true;
  if (!LLVMIsACallInst(instruction)) return !ir_may_write(instruction);
  if (ir_calls(instruction, GRID_COVERS)) return true;
  for (size_t i = 0; i < COUNT_OF(own_to_each_thread); i++)
    if (ir_calls(instruction, own_to_each_thread[i])) return false;
  return LLVMIsAIntrinsicInst(instruction) && !ir_may_read(instruction) &&
         !ir_may_write(instruction) &&
         !ir_enum_attribute(ir_callee(instruction), LLVMAttributeFunctionIndex, "convergent");
}

bool is_broadcast_variable(LLVMValueRef variable) {
  return text_starts_with(ir_name(variable), BROADCAST_NAME);
}

static LLVMValueRef broadcast(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMValueRef variable = add_shared_variable(ir_module_of(value), type, BROADCAST_NAME);
  LLVMValueRef load = LLVMBuildLoad2(ir_before(LLVMGetNextInstruction(value)), type, variable, "");
  LLVMReplaceAllUsesWith(value, load);
  LLVMBuildStore(ir_before(load), value, variable);
  return load;
}

static void need(Search *search, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) || is_needed(&search->slice, value)) return;
  if (!is_uniform(value)) value = broadcast(value);
  table_set(search->slice.needed, value, true);
  values_add(&search->pending, value);
}

static void reach(Search *search, LLVMBasicBlockRef block) {
  if (table_get(search->reached, block)) return;
  table_set(search->reached, block, true);
  const Values *deciders = (const Values *)table_get(search->deciders, block);
  if (!deciders) return;
  FOR_EACH (branch, deciders) need(search, *branch);
}

static void need_inputs(Search *search, LLVMValueRef instruction) {
  reach(search, LLVMGetInstructionParent(instruction));
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    need(search, LLVMGetOperand(instruction, i));
    if (LLVMIsAPHINode(instruction)) reach(search, LLVMGetIncomingBlock(instruction, i));
  }
}

// A branch decides on each block from a successor down to where its ways meet again.
static void find_deciders(Search *search, LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  LLVMBasicBlockRef meeting = post_dominator_of(&search->slice, block);
  unsigned ways = LLVMGetNumSuccessors(branch);
  for (unsigned way = 0; ways > 1 && way < ways; way++) {
    for (LLVMBasicBlockRef at = LLVMGetSuccessor(branch, way); at && at != meeting;
         at = post_dominator_of(&search->slice, at)) {
      Values *deciders = (Values *)table_get(search->deciders, at);
      if (!deciders && !(deciders = calloc(1, sizeof *deciders)))
        ir_die(error_out_of_host_memory());
      table_set(search->deciders, at, (uintptr_t)deciders);
      values_add(deciders, branch);
    }
  }
}

static bool depends_on_main_thread(const Search *search, LLVMBasicBlockRef block) {
  const Values *deciders = (const Values *)table_get(search->deciders, block);
  if (!deciders) return false;
  FOR_EACH (branch, deciders) {
    if (!is_needed(&search->slice, *branch)) return true;
  }
  return false;
}

// A needed branch has only needed deciders, so looking one step up is enough.
static void find_main_blocks(Search *search, LLVMValueRef kernel) {
  EACH_BLOCK (block, kernel)
    table_set(search->slice.main_blocks, block, depends_on_main_thread(search, block));
}

Slice slice_of(LLVMValueRef kernel) {
  Search search = {
      {table_new(), ir_post_dominators(kernel), table_new()}, table_new(), table_new()};
  EACH_BLOCK (block, kernel) find_deciders(&search, block);
  EACH_INSTRUCTION (instruction, kernel)
    if (is_region(instruction) || has_runner(instruction, BY_EVERY_THREAD))
      need(&search, instruction);
  while (search.pending.count) need_inputs(&search, search.pending.items[--search.pending.count]);

  find_main_blocks(&search, kernel);
  EACH_BLOCK (block, kernel) {
    Values *deciders = (Values *)table_get(search.deciders, block);
    if (deciders) VECTOR_FREE(deciders);
    free(deciders);
  }
  table_free(search.deciders);
  table_free(search.reached);
  VECTOR_FREE(&search.pending);
  return search.slice;
}

void slice_free(Slice *slice) {
  table_free(slice->needed);
  table_free(slice->post_dominators);
  table_free(slice->main_blocks);
}
