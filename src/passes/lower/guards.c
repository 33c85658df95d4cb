// Lets all threads of a team run an SPMD kernel's serial code. They compute for themselves what its
// regions need, and skip the rest, whole loops included.
//
//   for (k = 0; k < n; k++) log[k] = 0;        if (main) for (k = 0; k < n; k++) log[k] = 0;
//   row = atomic_add(next, 1);            ->   if (main) broadcast = atomic_add(next, 1);
//   parallel(body, 2 * row);                   barrier; row = broadcast;
//                                              parallel(body, 2 * row);
#include "passes/lower/barriers.h"
#include "passes/lower/kernel.h"
#include "passes/pipeline.h"

typedef struct {
  LLVMValueRef jump;        // into the main thread's blocks
  LLVMBasicBlockRef rejoin; // where the others go; NULL if it never comes back
} Gate;

typedef VECTOR(Gate) Gates;

// A branch that the others need not follow becomes the first of the main thread's blocks.
static void split_off_branch(Slice *slice, LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  if (LLVMGetNumSuccessors(branch) < 2 || is_needed(slice, branch)) return;
  LLVMBasicBlockRef tail = ir_split_before(branch);
  table_set(slice->main_blocks, tail, true);
  table_set(slice->post_dominators, tail, (uintptr_t)post_dominator_of(slice, block));
}

static void add_gates(Slice *slice, LLVMBasicBlockRef block, Gates *gates) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++) {
    LLVMBasicBlockRef rejoin = LLVMGetSuccessor(branch, way);
    if (!is_main_block(slice, rejoin)) continue;
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(ir_split_edges(block, rejoin));
    while (rejoin && is_main_block(slice, rejoin)) rejoin = post_dominator_of(slice, rejoin);
    ir_require(VECTOR_PUSH(gates, (Gate){jump, rejoin}));
  }
}

static Gates find_gates(LLVMValueRef kernel, Slice *slice) {
  Values blocks = {0};
  EACH_BLOCK (block, kernel)
    if (!is_main_block(slice, block)) values_add(&blocks, LLVMBasicBlockAsValue(block));
  Gates gates = {0};
  FOR_EACH (block, &blocks) {
    split_off_branch(slice, LLVMValueAsBasicBlock(*block));
    add_gates(slice, LLVMValueAsBasicBlock(*block), &gates);
  }
  VECTOR_FREE(&blocks);
  return gates;
}

// No needed phi depends on the blocks that the others skip.
static void close_gate(Gate gate) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(gate.jump), rejoin = gate.rejoin;
  if (!rejoin) LLVMBuildRetVoid(ir_at_end(rejoin = ir_add_block(LLVMGetBasicBlockParent(block))));
  EACH_IN_BLOCK (phi, rejoin)
    if (LLVMIsAPHINode(phi))
      LLVMAddIncoming(phi, &(LLVMValueRef){LLVMGetPoison(LLVMTypeOf(phi))}, &block, 1);
  LLVMBuilderRef builder = ir_before(gate.jump);
  LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, build_thread_id(builder), ""),
                  LLVMGetSuccessor(gate.jump, 0), rejoin);
  LLVMInstructionEraseFromParent(gate.jump);
}

// What is harmless for the others to run needs no guard, even if its operands are poison to them.
static bool needs_guard(const Slice *slice, LLVMValueRef instruction) {
  if (is_needed(slice, instruction) || LLVMIsAPHINode(instruction) ||
      LLVMIsATerminatorInst(instruction) || ir_is_fixed_variable(instruction))
    return false;
  return ir_may_read(instruction) || !ir_is_speculatable(instruction) ||
         (LLVMIsACallInst(instruction) && LLVMGetNumArgOperands(instruction));
}

// One guard serves all that stands between two needed instructions.
static void add_gates_inside(const Slice *slice, LLVMBasicBlockRef block, Gates *gates) {
  LLVMValueRef first = NULL, last = NULL;
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
    if (needs_guard(slice, at)) {
      first = first ? first : at;
      last = at;
    } else if (first && (is_needed(slice, at) || LLVMIsATerminatorInst(at))) {
      LLVMBasicBlockRef before = LLVMGetInstructionParent(first);
      ir_split_before(first);
      LLVMBasicBlockRef after = ir_split_before(LLVMGetNextInstruction(last));
      ir_require(VECTOR_PUSH(gates, (Gate){LLVMGetBasicBlockTerminator(before), after}));
      first = NULL;
    }
  }
}

static void guard(LLVMValueRef kernel) {
  ir_after_variables(kernel);
  Slice slice = slice_of(kernel);
  Gates gates = find_gates(kernel, &slice);
  barriers_add(kernel, &slice);
  EACH_BLOCK (block, kernel)
    if (!is_main_block(&slice, block)) add_gates_inside(&slice, block, &gates);
  FOR_EACH (gate, &gates) close_gate(*gate);
  ir_repair_dominance(kernel);
  VECTOR_FREE(&gates);
  slice_free(&slice);
}

void pass_guards(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (kernel_mode(function) == SPMD) guard(function);
}
