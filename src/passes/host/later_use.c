#include "passes/host/later_use.h"

typedef enum { GO_ON, PATH_ENDS, FOUND } Step;

typedef struct Search {
  Step (*judge)(const struct Search *, LLVMValueRef instruction);
  LLVMValueRef variable;
  const Table *idle_loads;
  bool any_call_waits;
} Search;

static bool search_from(const Search *search, LLVMValueRef at, Table *seen) {
  for (;; at = LLVMGetNextInstruction(at)) {
    Step step = search->judge(search, at);
    if (step != GO_ON) return step == FOUND;
    if (LLVMIsATerminatorInst(at)) break;
  }
  for (unsigned i = 0; i < LLVMGetNumSuccessors(at); i++) {
    LLVMBasicBlockRef block = LLVMGetSuccessor(at, i);
    if (table_get(seen, block)) continue;
    table_set(seen, block, true);
    if (search_from(search, LLVMGetFirstInstruction(block), seen)) return true;
  }
  return false;
}

static bool is_on_some_path(Search search, LLVMValueRef start) {
  Table *seen = table_new();
  bool is_found = search_from(&search, start, seen);
  table_free(seen);
  return is_found;
}

static bool assigns(LLVMValueRef at, LLVMValueRef variable) {
  return LLVMIsAStoreInst(at) && LLVMGetOperand(at, 1) == variable;
}

static bool is_real_call(LLVMValueRef at) {
  return (LLVMIsACallInst(at) || LLVMIsAInvokeInst(at)) && !ir_calls(at, "llvm.");
}

// A construct that maps a pointer's target lists the pointer's address, to attach it.
static bool fills_map_array(LLVMValueRef store) {
  LLVMValueRef element = LLVMIsAGetElementPtrInst(LLVMGetOperand(store, 1));
  if (!element || LLVMGetTypeKind(LLVMGetGEPSourceElementType(element)) != LLVMArrayTypeKind)
    return false;
  LLVMValueRef at = store;
  while (at && !is_real_call(at)) at = LLVMGetNextInstruction(at);
  return at && (ir_calls(at, "__tgt_") || ir_calls(at, "__kmpc_omp_target_task_alloc"));
}

static bool escapes(LLVMValueRef variable, bool counts_maps) {
  EACH_USE (use, variable) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user)
            ? LLVMGetOperand(user, 0) == variable && (counts_maps || !fills_map_array(user))
            : !LLVMIsALoadInst(user) && !ir_calls(user, "llvm.lifetime."))
      return true;
  }
  return false;
}

// A construct's captures are stored, and nothing is called between them and the construct.
static bool is_capture(LLVMValueRef load) {
  EACH_USE (use, load)
    if (!LLVMIsAStoreInst(LLVMGetUser(use))) return false;
  LLVMValueRef at = load;
  while (!is_real_call(at)) {
    LLVMBasicBlockRef next = LLVMGetNextBasicBlock(LLVMGetInstructionParent(at));
    if (LLVMIsATerminatorInst(at) && !next) return false;
    at = LLVMGetNextInstruction(at) ?: LLVMGetFirstInstruction(next);
  }
  return ir_calls(at, "__tgt_target_kernel") || ir_calls(at, "__kmpc_omp_target_task_alloc");
}

static Step find_load(const Search *search, LLVMValueRef at) {
  if (assigns(at, search->variable)) return PATH_ENDS;
  if (!LLVMIsALoadInst(at) || LLVMGetOperand(at, 0) != search->variable) return GO_ON;
  return (search->idle_loads ? table_get(search->idle_loads, at) : is_capture(at)) ? GO_ON : FOUND;
}

static bool waits(const Search *search, LLVMValueRef at) {
  if (ir_calls(at, "__kmpc_omp_taskwait_deps")) return search->any_call_waits;
  if (ir_calls(at, "__kmpc_omp_taskwait") || ir_calls(at, "__kmpc_end_taskgroup") ||
      ir_calls(at, "__kmpc_barrier"))
    return true;
  return search->any_call_waits && is_real_call(at) && !ir_calls(at, "__kmpc_") &&
         !ir_calls(at, "__tgt_");
}

static Step find_reuse_before_wait(const Search *search, LLVMValueRef at) {
  if (waits(search, at)) return PATH_ENDS;
  bool ends_scope = LLVMIsAReturnInst(at) ||
                    (ir_calls(at, "llvm.lifetime.end") &&
                     LLVMGetOperand(at, LLVMGetNumArgOperands(at) - 1) == search->variable);
  return ends_scope || assigns(at, search->variable) ? FOUND : GO_ON;
}

bool later_use_is_none(LLVMValueRef variable, LLVMValueRef start, const Table *idle_loads) {
  return LLVMIsAAllocaInst(variable) && !escapes(variable, true) &&
         !is_on_some_path((Search){find_load, variable, idle_loads}, start);
}

bool later_use_reads(LLVMValueRef variable, LLVMValueRef start) {
  return is_on_some_path((Search){find_load, variable}, start);
}

bool later_use_may_see(LLVMValueRef variable, LLVMValueRef start) {
  return !LLVMIsAAllocaInst(variable) || escapes(variable, false) ||
         later_use_reads(variable, start);
}

bool later_use_awaits(LLVMValueRef variable, LLVMValueRef start) {
  EACH_USE (use, start)
    if (ir_calls(LLVMGetUser(use), "__kmpc_omp_task_begin_if0")) return true; // not deferred
  const Search search = {find_reuse_before_wait, variable,
                         .any_call_waits = later_use_reads(variable, start)};
  return !is_on_some_path(search, start);
}
