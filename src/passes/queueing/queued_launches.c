// Lets a construct return before its work is done, if plain computation leads from it to another.
// The wait then goes on each way out of that computation.
//
//   for (...) { __tgt_target_kernel(...); swap(a, b); }  clock();
// becomes
//   for (...) { __ferry_queue_next(); __tgt_target_kernel(...); swap(a, b); }
//   __ferry_wait_for_queued();  clock();
//
// A function that holds a construct neither expects queued work nor leaves any, since its callers
// may be elsewhere. A call that can gain goes to a copy, NAME.queued, which does both.
#include "base/text.h"
#include "passes/pipeline.h"
#include "passes/queueing/links.h"
#include "passes/queueing/plain.h"
#include "passes/queueing/queueing_bridge.h"
#include "passes/task_calls.h"
#include "wire/queueing.h"

typedef struct {
  Values offloaders; // functions that lead to a construct by calls that name their callees
  Table *is_offloader;
  Table *copies; // of each offloader, as it was before any change
  Values called_copies;
  Table *plain;
} Program;

typedef struct {
  Program *program;
  LLVMValueRef function;
  bool is_copy;
  Table *leads_on;   // blocks from whose start plain computation may lead to a construct
  Table *has_queued; // those of them that may start with work queued
} Flow;

typedef enum { PLAIN, CONSTRUCT, OBSERVER } Role;

static bool is_construct(LLVMValueRef instruction) {
  return ir_calls(instruction, "__tgt_target_kernel") ||
         ir_calls(instruction, "__tgt_target_data_") || ir_calls(instruction, SUBMIT_LINK_SYMBOL);
}

static bool must_stay_last(LLVMValueRef call) {
  return LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail;
}

// A call of an offloader counts as a construct, and so does the return from a copy.
static Role role_of(const Flow *flow, LLVMValueRef instruction) {
  if (LLVMIsAReturnInst(instruction)) return flow->is_copy ? CONSTRUCT : OBSERVER;
  if (must_stay_last(instruction)) return OBSERVER;
  LLVMValueRef callee = named_callee(instruction);
  if (is_construct(instruction) || (callee && table_get(flow->program->is_offloader, callee)))
    return CONSTRUCT;
  return is_plain(flow->program->plain, instruction) ? PLAIN : OBSERVER;
}

// An exception starts in an observer, so no work is queued on the way to a landing pad.
static unsigned count_ways_on(LLVMValueRef terminator) {
  return LLVMIsAInvokeInst(terminator) ? 1 : LLVMGetNumSuccessors(terminator);
}

static bool leads_on_after(const Flow *flow, LLVMValueRef instruction) {
  while (!LLVMIsATerminatorInst(instruction)) {
    instruction = LLVMGetNextInstruction(instruction);
    Role role = role_of(flow, instruction);
    if (role != PLAIN) return role == CONSTRUCT;
  }
  for (unsigned i = 0; i < count_ways_on(instruction); i++)
    if (table_get(flow->leads_on, LLVMGetSuccessor(instruction, i))) return true;
  return false;
}

static bool block_leads_on(const Flow *flow, LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  Role role = role_of(flow, first);
  return role == PLAIN ? leads_on_after(flow, first) : role == CONSTRUCT;
}

static void find_leading_blocks(const Flow *flow) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    IR_EACH (LLVMBasicBlockRef, block, LLVMGetLastBasicBlock(flow->function),
             LLVMGetPreviousBasicBlock) {
      if (table_get(flow->leads_on, block) || !block_leads_on(flow, block)) continue;
      table_set(flow->leads_on, block, true);
      has_grown = true;
    }
  }
}

static bool ends_with_queued(const Flow *flow, LLVMBasicBlockRef block) {
  IR_EACH (LLVMValueRef, instruction, LLVMGetLastInstruction(block), LLVMGetPreviousInstruction) {
    Role role = role_of(flow, instruction);
    if (role != PLAIN) return role == CONSTRUCT && leads_on_after(flow, instruction);
  }
  return table_get(flow->has_queued, block);
}

static void find_queued_blocks(const Flow *flow) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    EACH_BLOCK (block, flow->function) {
      LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
      for (unsigned i = 0, count = ends_with_queued(flow, block) ? count_ways_on(end) : 0;
           i < count; i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(end, i);
        if (!table_get(flow->leads_on, next) || table_get(flow->has_queued, next)) continue;
        table_set(flow->has_queued, next, true);
        has_grown = true;
      }
    }
  }
}

static void call_before(LLVMValueRef instruction, const char *name) {
  LLVMValueRef call = ir_call(ir_before(instruction), ir_void_type(), name, NULL, 0);
  ir_add_attribute(LLVMGetCalledValue(call), "nounwind");
}

static LLVMValueRef copy_of(const Program *program, LLVMValueRef offloader) {
  return (LLVMValueRef)table_get(program->copies, offloader);
}

static LLVMValueRef called_copy(Program *program, LLVMValueRef offloader) {
  LLVMValueRef copy = copy_of(program, offloader);
  if (!LLVMGetFirstUse(copy)) values_add(&program->called_copies, copy);
  return copy;
}

// What is to change in a function. Nothing does until all is known.
typedef struct {
  Values queued;                  // constructs
  Values redirected;              // calls of offloaders
  Values waiting;                 // instructions that get a wait before them
  VECTOR(LLVMBasicBlockRef) ends; // blocks that end with work queued
} Changes;

static void plan_block(const Flow *flow, LLVMBasicBlockRef block, Changes *changes) {
  bool is_queued = table_get(flow->has_queued, block);
  EACH_IN_BLOCK (instruction, block) {
    if (role_of(flow, instruction) != CONSTRUCT || LLVMIsAReturnInst(instruction)) continue;
    bool leads_on = leads_on_after(flow, instruction);
    if (is_construct(instruction)) {
      if (leads_on) values_add(&changes->queued, instruction);
    } else if (is_queued || leads_on) {
      values_add(&changes->redirected, instruction);
      if (!leads_on && instruction_next) values_add(&changes->waiting, instruction_next);
      leads_on |= !instruction_next; // an invoke, whose edge gets the wait
    }
    is_queued = leads_on;
  }
  if (is_queued) ir_require(VECTOR_PUSH(&changes->ends, block));
}

static void wait_on_ways_out(const Flow *flow, LLVMBasicBlockRef block) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < count_ways_on(end); i++) {
    if (table_get(flow->leads_on, LLVMGetSuccessor(end, i))) continue;
    LLVMBasicBlockRef between = ir_split_edges(block, LLVMGetSuccessor(end, i));
    call_before(LLVMGetBasicBlockTerminator(between), WAIT_SYMBOL);
    table_set(flow->leads_on, between, true); // a switch may have several edges to it
  }
}

static void redirect(Program *program, LLVMValueRef call, unsigned place) {
  LLVMSetOperand(call, place, called_copy(program, LLVMGetOperand(call, place)));
}

static void apply(const Flow *flow, Changes *changes) {
  FOR_EACH (instruction, &changes->waiting) call_before(*instruction, WAIT_SYMBOL);
  FOR_EACH (construct, &changes->queued) call_before(*construct, QUEUE_NEXT_SYMBOL);
  FOR_EACH (call, &changes->redirected)
    redirect(flow->program, *call, LLVMGetNumOperands(*call) - 1);
  FOR_EACH (block, &changes->ends) wait_on_ways_out(flow, *block);
  EACH_INSTRUCTION (call, flow->function)
    if (ir_calls(call, MAKE_LINK_SYMBOL)) redirect(flow->program, call, TASK_ENTRY_ARGUMENT);
  VECTOR_FREE(&changes->queued);
  VECTOR_FREE(&changes->redirected);
  VECTOR_FREE(&changes->waiting);
  VECTOR_FREE(&changes->ends);
}

static void queue_in(Program *program, LLVMValueRef function, bool is_copy) {
  const Flow flow = {program, function, is_copy, table_new(), table_new()};
  Changes changes = {0};
  find_leading_blocks(&flow);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  if (is_copy && table_get(flow.leads_on, entry))
    table_set(flow.has_queued, entry, true);
  else if (is_copy)
    values_add(&changes.waiting, ir_after_variables(function));
  find_queued_blocks(&flow);
  EACH_BLOCK (block, function) plan_block(&flow, block, &changes);
  apply(&flow, &changes);
  table_free(flow.leads_on);
  table_free(flow.has_queued);
}

// Code that was compiled with -O0 stays as it is, for a debugger. A table of labels would lead from
// a copy into its original.
static bool may_change(LLVMValueRef function) {
  if (ir_enum_attribute(function, LLVMAttributeFunctionIndex, "optnone")) return false;
  EACH_BLOCK (block, function)
    if (LLVMIsAIndirectBrInst(LLVMGetBasicBlockTerminator(block))) return false;
  return has_final_body(function);
}

static void add_callers(Program *program, LLVMValueRef function) {
  EACH_USE (use, function) {
    if (named_callee(LLVMGetUser(use)) != function) continue;
    LLVMValueRef caller = ir_function_of(LLVMGetUser(use));
    if (table_get(program->is_offloader, caller) || !may_change(caller)) continue;
    table_set(program->is_offloader, caller, true);
    values_add(&program->offloaders, caller);
  }
}

static void add_offloaders(Program *program, LLVMModuleRef module, const char *prefix) {
  size_t next = program->offloaders.count;
  EACH_FUNCTION (function, module)
    if (text_starts_with(ir_name(function), prefix)) add_callers(program, function);
  while (next < program->offloaders.count) add_callers(program, program->offloaders.items[next++]);
}

// A copy that has taken all the calls of an internal function takes its name too. Callers come
// later in the list than their callees.
static void delete_unused(Program *program) {
  FOR_EACH (original, &program->offloaders) {
    LLVMValueRef copy = copy_of(program, *original);
    if (LLVMGetFirstUse(copy)) continue;
    LLVMDeleteFunction(copy);
    table_set(program->copies, *original, 0);
  }
  for (size_t i = program->offloaders.count; i--;) {
    LLVMValueRef original = program->offloaders.items[i], copy = copy_of(program, original);
    if (!copy || LLVMGetFirstUse(original) || LLVMGetLinkage(original) != LLVMInternalLinkage)
      continue;
    const char *name = string_format("%s", ir_name(original));
    LLVMDeleteFunction(original);
    ir_rename(copy, name);
  }
}

void pass_queued_launches(LLVMModuleRef module) {
  if (LLVMGetNamedFunction(module, QUEUE_NEXT_SYMBOL) ||
      LLVMGetNamedFunction(module, MAKE_LINK_SYMBOL))
    return;
  Program program = {.is_offloader = table_new(), .copies = table_new(), .plain = table_new()};
  add_offloaders(&program, module, "__tgt_target_");
  links_redirect(module, program.is_offloader);
  add_offloaders(&program, module, SUBMIT_LINK_SYMBOL);
  FOR_EACH (function, &program.offloaders) {
    LLVMValueRef copy = copy_of_function(*function);
    ir_rename(copy, string_format("%s.queued", ir_name(*function)));
    table_set(program.copies, *function, (uintptr_t)copy);
  }
  FOR_EACH (function, &program.offloaders) queue_in(&program, *function, false);
  for (size_t i = 0; i < program.called_copies.count; i++)
    queue_in(&program, program.called_copies.items[i], true);
  delete_unused(&program);
  table_free(program.is_offloader);
  table_free(program.copies);
  table_free(program.plain);
  VECTOR_FREE(&program.offloaders);
  VECTOR_FREE(&program.called_copies);
}
