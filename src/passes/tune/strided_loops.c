// Unrolls a loop that LLVM cannot count, such as one whose stride is the size of the team, so that
// the loads of several iterations are in flight together. It takes no division: the loop's own
// tests are worked out ahead.
//
//   do { body(i); i += s; }        ->   while (i + s < n && i + 2 * s < n && i + 3 * s < n) {
//   while (i < n);                        body(i); body(i + s); body(i + 2 * s); body(i + 3 * s);
//                                         i += 4 * s;
//                                         if (i >= n) goto end;
//                                       }
//                                       do { body(i); i += s; } while (i < n);
#include "passes/pipeline.h"
#include "passes/tune/inner_loop.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { COPIES = 4, LARGEST_BODY = 48, LARGEST_CONTROL = 16 };

typedef struct {
  LLVMBasicBlockRef block;
  LLVMValueRef latch;
  Values phis;
  Table *is_control; // the instructions on which the latch depends, in this iteration or a later
  size_t control_size;
  Table *copies; // of the instructions, in the iteration that is being written
} Loop;

static bool is_inside(const Loop *loop, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == loop->block;
}

static unsigned back_edge_of(const Loop *loop, LLVMValueRef phi) {
  return LLVMGetIncomingBlock(phi, 0) == loop->block ? 0 : 1;
}

static LLVMValueRef next_value_of(const Loop *loop, LLVMValueRef phi) {
  return LLVMGetIncomingValue(phi, back_edge_of(loop, phi));
}

// Returns false if `value` cannot be worked out ahead of the body.
static bool add_control(Loop *loop, LLVMValueRef value) {
  if (!is_inside(loop, value) || table_get(loop->is_control, value)) return true;
  table_set(loop->is_control, value, true);
  if (++loop->control_size > LARGEST_CONTROL) return false;
  if (LLVMIsAPHINode(value)) return add_control(loop, next_value_of(loop, value));
  // Two copies of a freeze may disagree.
  if (ir_may_read(value) || !ir_is_speculatable(value) || LLVMIsAFreezeInst(value)) return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!add_control(loop, LLVMGetOperand(value, i))) return false;
  return true;
}

// LLVM has had its turn with a loop whose counters all take constant steps.
static bool takes_constant_step(const Loop *loop, LLVMValueRef phi) {
  LLVMValueRef next = next_value_of(loop, phi);
  return is_inside(loop, next) && LLVMGetNumOperands(next) == 2 && LLVMGetOperand(next, 0) == phi &&
         LLVMIsAConstant(LLVMGetOperand(next, 1));
}

static bool is_strided(const Loop *loop) {
  FOR_EACH (phi, &loop->phis) {
    if (table_get(loop->is_control, *phi) && !takes_constant_step(loop, *phi)) return true;
  }
  return false;
}

static bool is_light_and_loads(LLVMBasicBlockRef block) {
  size_t size = 0;
  bool loads = false;
  EACH_IN_BLOCK (instruction, block) {
    if (LLVMIsACallInst(instruction) && !ir_is_speculatable(instruction)) return false;
    loads |= LLVMIsALoadInst(instruction) && !ir_may_write(instruction);
    size++;
  }
  return loads && size <= LARGEST_BODY;
}

// A loop that has been unrolled says so too.
static bool forbids_unrolling(LLVMValueRef latch) {
  LLVMValueRef hints = LLVMGetMetadata(latch, ir_metadata_kind("llvm.loop"));
  for (int i = 1; hints && i < LLVMGetNumOperands(hints); i++) {
    LLVMValueRef hint = LLVMGetOperand(hints, i);
    unsigned length;
    const char *name = LLVMGetNumOperands(hint) == 1 && LLVMGetOperand(hint, 0)
                           ? LLVMGetMDString(LLVMGetOperand(hint, 0), &length)
                           : NULL;
    if (name && strncmp(name, "llvm.loop.unroll.disable", length) == 0) return true;
  }
  return false;
}

static LLVMValueRef copy_of(const Loop *loop, LLVMValueRef value) {
  return is_inside(loop, value) ? (LLVMValueRef)table_get(loop->copies, value) : value;
}

// Makes the phis stand for `starts` in the next iteration that is written.
static void start_from(Loop *loop, const Values *starts) {
  for (size_t i = 0; i < starts->count; i++)
    table_set(loop->copies, loop->phis.items[i], (uintptr_t)starts->items[i]);
}

// All phis change at once, since one's next value may be another.
static void step_phis(Loop *loop) {
  Values nexts = {0};
  FOR_EACH (phi, &loop->phis) values_add(&nexts, copy_of(loop, next_value_of(loop, *phi)));
  start_from(loop, &nexts);
  VECTOR_FREE(&nexts);
}

// Writes an iteration, or only its control. Returns the latch's condition.
static LLVMValueRef write_iteration(Loop *loop, LLVMBasicBlockRef into, bool is_whole) {
  EACH_IN_BLOCK (original, loop->block) {
    if (LLVMIsAPHINode(original) || original == loop->latch ||
        (!is_whole && !table_get(loop->is_control, original)))
      continue;
    LLVMValueRef copy = LLVMInstructionClone(original);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
      LLVMSetOperand(copy, i, copy_of(loop, LLVMGetOperand(copy, i)));
    LLVMInsertIntoBuilder(ir_at_end(into), copy);
    LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(original));
    table_set(loop->copies, original, (uintptr_t)copy);
  }
  return copy_of(loop, LLVMGetCondition(loop->latch));
}

static bool goes_on_if_true(const Loop *loop) {
  return LLVMGetSuccessor(loop->latch, 0) == loop->block;
}

// A test that follows a failed one may be poison, which `select` does not pass on.
static LLVMValueRef write_tests_ahead(Loop *loop, LLVMBasicBlockRef head, const Values *starts) {
  LLVMValueRef no = LLVMConstNull(ir_int_type(1)), all = LLVMConstNot(no);
  start_from(loop, starts);
  for (int copy = 1; copy < COPIES; copy++) {
    LLVMValueRef goes_on = write_iteration(loop, head, false);
    step_phis(loop);
    if (!goes_on_if_true(loop)) goes_on = LLVMBuildNot(ir_at_end(head), goes_on, "");
    all = copy == 1 ? goes_on : LLVMBuildSelect(ir_at_end(head), all, goes_on, no, "");
  }
  return all;
}

static void write_copies(Loop *loop, LLVMBasicBlockRef head, LLVMBasicBlockRef into,
                         const Values *starts) {
  start_from(loop, starts);
  for (int copy = 1; copy < COPIES; copy++) {
    write_iteration(loop, into, true);
    step_phis(loop);
  }
  LLVMValueRef condition = write_iteration(loop, into, true);
  for (size_t i = 0; i < starts->count; i++) {
    LLVMValueRef next = copy_of(loop, next_value_of(loop, loop->phis.items[i]));
    LLVMAddIncoming(starts->items[i], &next, &into, 1);
  }

  bool is_first = goes_on_if_true(loop);
  LLVMBasicBlockRef exit = LLVMGetSuccessor(loop->latch, is_first ? 1 : 0);
  LLVMBuildCondBr(ir_at_end(into), condition, is_first ? head : exit, is_first ? exit : head);
  EACH_IN_BLOCK (phi, exit)
    if (LLVMIsAPHINode(phi))
      LLVMAddIncoming(phi, &(LLVMValueRef){copy_of(loop, LLVMGetIncomingValue(phi, 0))}, &into, 1);
}

static void unroll(Loop *loop) {
  LLVMValueRef first = *loop->phis.items;
  LLVMBasicBlockRef entry = LLVMGetIncomingBlock(first, 1 - back_edge_of(loop, first));
  LLVMBasicBlockRef head = ir_split_before(LLVMGetBasicBlockTerminator(entry));
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
  Values starts = {0};
  FOR_EACH (phi, &loop->phis) {
    unsigned edge = 1 - back_edge_of(loop, *phi);
    LLVMValueRef start = LLVMBuildPhi(ir_at_end(head), LLVMTypeOf(*phi), "");
    LLVMAddIncoming(start, &(LLVMValueRef){LLVMGetIncomingValue(*phi, edge)}, &entry, 1);
    LLVMSetOperand(*phi, edge, start);
    values_add(&starts, start);
  }
  LLVMBasicBlockRef copies = LLVMInsertBasicBlockInContext(ir_context(), loop->block, "");
  LLVMValueRef has_enough = write_tests_ahead(loop, head, &starts);
  LLVMBuildCondBr(ir_at_end(head), has_enough, copies, loop->block);
  write_copies(loop, head, copies, &starts);
  VECTOR_FREE(&starts);
}

static bool is_worth_unrolling(Loop *loop) {
  if (forbids_unrolling(loop->latch) || !is_light_and_loads(loop->block)) return false;
  EACH_IN_BLOCK (phi, loop->block)
    if (LLVMIsAPHINode(phi)) values_add(&loop->phis, phi);
  return loop->phis.count && LLVMCountIncoming(*loop->phis.items) == 2 &&
         add_control(loop, LLVMGetCondition(loop->latch)) && is_strided(loop);
}

// Returns whether the loop is worth it.
static bool try_loop(LLVMBasicBlockRef block, bool unrolls) {
  if (!is_inner_loop(block)) return false;
  Loop loop = {block, LLVMGetBasicBlockTerminator(block), .is_control = table_new(),
               .copies = table_new()};
  bool is_worth_it = is_worth_unrolling(&loop);
  if (is_worth_it && unrolls) unroll(&loop);
  VECTOR_FREE(&loop.phis);
  table_free(loop.is_control);
  table_free(loop.copies);
  return is_worth_it;
}

// After LLVM's two passes a loop has one block before it, and one after with a phi for each result.
static void unroll_loops_of(LLVMValueRef function) {
  bool has_work = false;
  EACH_BLOCK (block, function) has_work |= try_loop(block, false);
  if (!has_work) return;
  ir_run_function_passes(function, "loop-simplify,lcssa");
  Values blocks = {0};
  EACH_BLOCK (block, function) values_add(&blocks, LLVMBasicBlockAsValue(block));
  FOR_EACH (block, &blocks) try_loop(LLVMValueAsBasicBlock(*block), true);
  VECTOR_FREE(&blocks);
  ir_run_function_passes(function, "early-cse");
}

void pass_strided_loops(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (!ir_enum_attribute(function, LLVMAttributeFunctionIndex, "optnone"))
      unroll_loops_of(function);
}
