// A thread that waits for another must use an atomic or volatile access or a fence, so it polls
// the scheduler before each. It also tells when one changes memory, since a wait does not.
//
// Some operations involve whichever lanes are active. To know those, a thread keeps a path of the
// places where it is, and the scheduler lets the lanes that are furthest behind go on together.
// AMD's lanes run in lockstep, so there they also wait for each other at the end of each round of a
// loop that holds such an operation.
#include "base/range_tree.h"
#include "base/text.h"
#include "ir/simulate.h"
#include "passes/check/source_line.h"

static bool is_seen_by_others(LLVMValueRef instruction) {
  bool is_access = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
  return ir_is_atomic(instruction) || (is_access && LLVMGetVolatile(instruction));
}

// Whether a write changed memory. A failed try for a lock does not.
static LLVMValueRef has_changed(LLVMBuilderRef builder, LLVMValueRef write) {
  if (LLVMIsAAtomicCmpXchgInst(write))
    return LLVMBuildAnd(
        builder, LLVMBuildExtractValue(builder, write, 1, ""),
        LLVMBuildICmp(builder, LLVMIntNE, LLVMGetOperand(write, 1), LLVMGetOperand(write, 2), ""),
        "");
  if (LLVMGetTypeKind(LLVMTypeOf(write)) != LLVMIntegerTypeKind)
    return LLVMConstAllOnes(LLVMInt1TypeInContext(ir_context()));
  LLVMValueRef now = LLVMBuildLoad2(builder, LLVMTypeOf(write), LLVMGetOperand(write, 0), "");
  LLVMSetVolatile(now, true);
  return LLVMBuildICmp(builder, LLVMIntNE, now, write, "");
}

static void add_poll(LLVMValueRef instruction) {
  // Teams run on several of the host's threads, which knows none of a GPU's narrower scopes.
  if (ir_is_atomic(instruction)) LLVMSetAtomicSingleThread(instruction, false);
  call_hook(ir_before(instruction), "__sim_poll", NULL);
  if (LLVMIsALoadInst(instruction) || LLVMIsAFenceInst(instruction)) return;
  LLVMBuilderRef after = ir_before(LLVMGetNextInstruction(instruction));
  call_hook(after, "__sim_signal",
            LLVMBuildZExt(after, has_changed(after, instruction),
                          LLVMInt32TypeInContext(ir_context()), ""));
}

// The string's address tells the barrier from all others.
static void name_aligned_barrier(LLVMValueRef call) {
  LLVMModuleRef module = LLVMGetGlobalParent(ir_function_of(call));
  call_hook(ir_before(call), "__sim_aligned_barrier",
            simulate_string(module, source_line_of(call).chars));
}

static void add_polls(LLVMValueRef function) {
  EACH_INSTRUCTION (instruction, function) {
    if (is_seen_by_others(instruction)) add_poll(instruction);
    if (ir_calls(instruction, "llvm.nvvm.barrier.cta.sync.aligned."))
      name_aligned_barrier(instruction);
    if (LLVMIsAUnreachableInst(instruction))
      call_hook(ir_before(instruction), "__sim_unreachable", NULL);
  }
}

static bool involves_active_lanes(LLVMValueRef function) {
  static const char *const families[] = {
      "llvm.nvvm.activemask",   "llvm.amdgcn.ballot",        "llvm.amdgcn.ds.bpermute",
      "llvm.amdgcn.readlane",   "llvm.amdgcn.readfirstlane", "llvm.amdgcn.wave.barrier",
      "llvm.amdgcn.ds.swizzle", "llvm.amdgcn.update.dpp",
  };
  for (size_t i = 0; i < COUNT_OF(families); i++)
    if (text_starts_with(ir_name(function), families[i])) return true;
  return false;
}

static bool may_yield(LLVMValueRef function) {
  const char *name = ir_name(function);
  return text_starts_with(name, "__sim_poll") || text_starts_with(name, "llvm.amdgcn.s.sleep");
}

// Functions that have some property themselves, or call one that has.
typedef struct {
  RangeTree functions;
  bool has_indirect_calls; // the address of one is taken, so any indirect call may reach it
} Callers;

static void add_caller(Callers *callers, LLVMValueRef function);

static void add_indirect_callers(Callers *callers, LLVMModuleRef module) {
  if (callers->has_indirect_calls) return;
  callers->has_indirect_calls = true;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function)
      if (is_indirect_call(instruction)) add_caller(callers, function);
}

static void add_caller(Callers *callers, LLVMValueRef function) {
  if (range_tree_get(&callers->functions, (uintptr_t)function)) return;
  ir_require(range_tree_put(&callers->functions, (uintptr_t)function, function));
  if (text_starts_with(ir_name(function), ENTRY_NAME)) return; // only the scheduler calls it
  EACH_USE (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (ir_callee(user) == function)
      add_caller(callers, LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)));
    else
      add_indirect_callers(callers, LLVMGetGlobalParent(function));
  }
}

static void add_callers_of(Callers *callers, LLVMModuleRef module, bool (*has)(LLVMValueRef)) {
  EACH_FUNCTION (function, module)
    if (has(function)) add_caller(callers, function);
}

static bool calls_any(LLVMValueRef instruction, const Callers *callers) {
  if (is_indirect_call(instruction)) return callers->has_indirect_calls;
  LLVMValueRef callee = ir_callee(instruction);
  return callee && range_tree_get(&callers->functions, (uintptr_t)callee);
}

typedef struct {
  LLVMBasicBlockRef block;
  unsigned successors_done;
} Step;
typedef VECTOR(LLVMBasicBlockRef) Blocks;

// The blocks in post-order: last is the entry, and each comes after those that it leads to.
static Blocks blocks_backwards(LLVMValueRef function) {
  Blocks order = {0};
  VECTOR(Step) walk = {0};
  RangeTree seen = {0};
  ir_require(VECTOR_PUSH(&walk, (Step){LLVMGetEntryBasicBlock(function)}));
  while (walk.count) {
    Step *step = &walk.items[walk.count - 1];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(step->block);
    if (step->successors_done == LLVMGetNumSuccessors(branch)) {
      ir_require(VECTOR_PUSH(&order, step->block));
      walk.count--;
      continue;
    }
    LLVMBasicBlockRef next = LLVMGetSuccessor(branch, step->successors_done++);
    if (range_tree_get(&seen, (uintptr_t)next)) continue;
    ir_require(range_tree_put(&seen, (uintptr_t)next, next));
    ir_require(VECTOR_PUSH(&walk, (Step){next}));
  }
  range_tree_destroy(&seen);
  VECTOR_FREE(&walk);
  return order;
}

typedef struct {
  bool is_lockstep;
  Callers meeting, stopping; // may meet other lanes; may do that or yield
  uintptr_t place, last_meeting;
  RangeTree first_places; // of the blocks that have been numbered
} Numbering;

static void add_place(Numbering *numbering, LLVMValueRef instruction) {
  call_hook(ir_before(instruction), "__sim_at", ir_int32(++numbering->place));
}

static bool ends_round_with_meeting(const Numbering *numbering, LLVMValueRef branch) {
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    uintptr_t start =
        (uintptr_t)range_tree_get(&numbering->first_places, (uintptr_t)LLVMGetSuccessor(branch, i));
    if (start && numbering->last_meeting >= start) return true;
  }
  return false;
}

static void number_block(Numbering *numbering, LLVMBasicBlockRef block) {
  ir_require(
      range_tree_put(&numbering->first_places, (uintptr_t)block, (void *)(numbering->place + 1)));
  EACH_IN_BLOCK (instruction, block) {
    if (calls_any(instruction, &numbering->stopping)) add_place(numbering, instruction);
    if (calls_any(instruction, &numbering->meeting)) numbering->last_meeting = numbering->place;
  }
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
  if (LLVMIsAReturnInst(end)) call_hook(ir_before(end), "__sim_leave", NULL);
  if (!numbering->is_lockstep || !ends_round_with_meeting(numbering, end)) return;
  add_place(numbering, end);
  call_hook(ir_before(end), "__sim_converge", NULL);
}

// As AMD's code generator does it: one way out of the function and of each loop, and the two sides
// of a branch one after the other. The order of the blocks then is the order in which a wave runs.
static void structure(LLVMValueRef function) {
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  EACH_BLOCK (block, function) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsAUnreachableInst(end)) continue;
    LLVMBuildRet(ir_before(end),
                 LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : LLVMGetPoison(result));
    LLVMInstructionEraseFromParent(end);
  }
  ir_merge_returns(function);
  ir_remove_attribute(function, "optnone");
  ir_run_function_passes(
      function,
      "lower-switch,unreachableblockelim,fix-irreducible,unify-loop-exits,structurizecfg");
}

// No two functions share a number, so lanes that called different ones are told apart.
static void number_places(Numbering *numbering, LLVMValueRef function) {
  if (numbering->is_lockstep) structure(function);
  Blocks order = blocks_backwards(function);
  while (order.count) number_block(numbering, order.items[--order.count]);
  call_hook(ir_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function))), "__sim_enter",
            NULL);
  VECTOR_FREE(&order);
  range_tree_destroy(&numbering->first_places);
}

void simulate_scheduling(const Simulation *simulation) {
  LLVMModuleRef module = simulation->module;
  EACH_FUNCTION (function, module) add_polls(function);

  Numbering numbering = {.is_lockstep = simulation->is_amd};
  add_callers_of(&numbering.meeting, module, involves_active_lanes);
  if (!numbering.meeting.functions.count) return;
  add_callers_of(&numbering.stopping, module, involves_active_lanes);
  if (numbering.is_lockstep) add_callers_of(&numbering.stopping, module, may_yield);
  EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function) &&
        range_tree_get(&numbering.meeting.functions, (uintptr_t)function))
      number_places(&numbering, function);
}
