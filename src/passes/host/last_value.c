#include "passes/host/last_value.h"

#include "base/text.h"
#include "passes/host/map_arrays.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { THREAD_NUMBER_PARAMETERS = 2, FORK_FUNCTION = 2, PARALLEL_FUNCTION = 5, PARALLEL_LIST = 7 };
enum { LONGEST_TRACE = 8 };

// What one function of the construct does.
typedef struct {
  unsigned line;
  Values copies; // from one local variable to another, after the construct's loop
  Values counts; // stores there of a computed value, as a simd loop's counter gets
} Scope;

// A bool is loaded as a byte, compared or truncated, and extended again.
static LLVMValueRef unconverted(LLVMValueRef value) {
  while (LLVMIsACastInst(value) || LLVMIsAICmpInst(value)) value = LLVMGetOperand(value, 0);
  return value;
}

static bool is_local(LLVMValueRef address) {
  return address && LLVMIsAAllocaInst(unconverted(address));
}

static LLVMValueRef only_value_stored(LLVMValueRef variable) {
  LLVMValueRef value = NULL;
  EACH_USE (use, variable) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user) || ir_calls(user, "llvm.lifetime.")) continue;
    if (value || !LLVMIsAStoreInst(user) || LLVMGetOperand(user, 1) != variable) return NULL;
    value = LLVMGetOperand(user, 0);
  }
  return value;
}

// A C++ reference or member is reached through variables that hold the address of its copy.
static LLVMValueRef referent(LLVMValueRef address) {
  LLVMValueRef found = address;
  for (int depth = 0; found && LLVMIsALoadInst(found) && depth < LONGEST_TRACE; depth++) {
    LLVMValueRef reference = LLVMGetOperand(found, 0);
    found = is_local(reference) ? only_value_stored(reference) : NULL;
  }
  return is_local(found) ? found : address;
}

LLVMValueRef last_value_source(LLVMValueRef value) {
  LLVMValueRef load = LLVMIsALoadInst(unconverted(value));
  return load ? referent(LLVMGetOperand(load, 0)) : NULL;
}

// A complex number is copied in two parts.
static LLVMValueRef whole(LLVMValueRef address) {
  return address && LLVMIsAGetElementPtrInst(address) ? LLVMGetOperand(address, 0) : address;
}

LLVMValueRef last_value_destination(LLVMValueRef store, LLVMTypeRef *type) {
  LLVMValueRef address = LLVMGetOperand(store, 1);
  if (type)
    *type = whole(address) == address ? LLVMTypeOf(LLVMGetOperand(store, 0))
                                      : LLVMGetGEPSourceElementType(address);
  return referent(whole(address));
}

static LLVMValueRef copied_to(LLVMValueRef store) { return last_value_destination(store, NULL); }

static LLVMValueRef copied_from(LLVMValueRef store) {
  return referent(whole(last_value_source(LLVMGetOperand(store, 0))));
}

LLVMValueRef last_value_first_store(LLVMValueRef variable) {
  EACH_INSTRUCTION (store, ir_function_of(variable))
    if (LLVMIsAStoreInst(store) && LLVMGetOperand(store, 1) == variable) return store;
  return NULL;
}

LLVMValueRef last_value_initial_store(LLVMValueRef parameter) {
  EACH_USE (use, parameter) {
    LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
    if (store && is_local(LLVMGetOperand(store, 1))) return store;
  }
  return NULL;
}

static bool is_property(LLVMValueRef node, const char *name) {
  LLVMValueRef operands[2];
  unsigned count = LLVMGetMDNodeNumOperands(node), length;
  if (!count || count > COUNT_OF(operands)) return false;
  LLVMGetMDNodeOperands(node, operands);
  const char *text = operands[0] ? LLVMGetMDString(operands[0], &length) : NULL;
  return text && length == strlen(name) && memcmp(text, name, length) == 0;
}

// An OpenMP loop starts at its directive. One that shares no work is a simd loop, which has a
// property that tells it from a plain loop that a macro has put on the same line.
static bool closes_loop_of_construct(LLVMValueRef branch, unsigned line, bool shares_work) {
  LLVMValueRef loop = LLVMGetMetadata(branch, ir_metadata_kind("llvm.loop"));
  unsigned count = loop ? LLVMGetMDNodeNumOperands(loop) : 0;
  if (count < 2) return false;
  LLVMValueRef operands[count];
  LLVMGetMDNodeOperands(loop, operands);
  LLVMMetadataRef start = LLVMValueAsMetadata(operands[1]);
  if (LLVMGetMetadataKind(start) != LLVMDILocationMetadataKind ||
      LLVMDILocationGetLine(start) != line)
    return false;
  for (unsigned i = 2; i < count && !shares_work; i++)
    shares_work =
        LLVMIsAMDNode(operands[i]) && is_property(operands[i], "llvm.loop.vectorize.enable");
  return shares_work;
}

static void note_store(Scope *scope, LLVMValueRef at) {
  if (LLVMIsAStoreInst(at) && is_local(copied_to(at)))
    values_add(is_local(copied_from(at)) ? &scope->copies : &scope->counts, at);
}

// Inlining merges what follows a loop into its block of cleanups, which lies before its body.
static void note_early_exit(Scope *scope, LLVMValueRef closing_branch) {
  LLVMValueRef test = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(closing_branch, 0));
  if (test == closing_branch || LLVMGetNumSuccessors(test) != 2) return;
  LLVMBasicBlockRef exit = LLVMGetSuccessor(test, 1);
  if (LLVMGetNextBasicBlock(LLVMGetInstructionParent(test)) != exit) return;
  EACH_IN_BLOCK (at, exit) note_store(scope, at);
}

static Scope read_scope(LLVMValueRef function, unsigned line) {
  Scope scope = {line};
  bool shares_work = false, is_past_loop = false;
  EACH_INSTRUCTION (at, function) {
    shares_work |= ir_calls(at, "__kmpc_for_static_init") || ir_calls(at, "__kmpc_dispatch_init") ||
                   ir_calls(at, "__kmpc_distribute_static_init");
    if ((ir_is_jump(at) || ir_is_branch(at)) && closes_loop_of_construct(at, line, shares_work)) {
      is_past_loop = true;
      scope.copies.count = scope.counts.count = 0;
      note_early_exit(&scope, at);
    } else if (is_past_loop) {
      note_store(&scope, at);
    }
  }
  return scope;
}

// A private variable stands for the one that it is copied to after the loop, and any other for the
// value that it starts with.
static bool stands_for(const Scope *scope, LLVMValueRef variable, LLVMValueRef parameter) {
  for (int depth = 0; is_local(variable) && depth < LONGEST_TRACE; depth++) {
    FOR_EACH (copy, &scope->copies) {
      if (copied_from(*copy) == variable) variable = copied_to(*copy);
    }
    LLVMValueRef store = last_value_first_store(variable);
    if (!store) return false;
    if (unconverted(LLVMGetOperand(store, 0)) == parameter) return true;
    variable = last_value_source(LLVMGetOperand(store, 0));
  }
  return false;
}

static bool contains(const Values *values, LLVMValueRef value) {
  FOR_EACH (item, values) {
    if (*item == value) return true;
  }
  return false;
}

static bool follow(LLVMValueRef parameter, unsigned line, LastValuePath *path);

static bool hand_over(const Scope *scope, Handover handover, LLVMValueRef callee, unsigned index,
                      LastValuePath *path) {
  if (!LLVMIsAFunction(callee) || LLVMIsDeclaration(callee) || index >= LLVMCountParams(callee) ||
      !text_starts_with(ir_name(callee), "__omp_offloading_"))
    return false;
  LLVMValueRef value = LLVMGetOperand(handover.user, handover.operand);
  if (!stands_for(scope, last_value_source(value), handover.from) ||
      !follow(LLVMGetParam(callee, index), scope->line, path))
    return false;
  ir_require(VECTOR_PUSH(&path->handovers, handover));
  return true;
}

// A GPU's parallel region takes its variables in a list.
static bool follow_list(const Scope *scope, LLVMValueRef call, LLVMValueRef parameter,
                        LastValuePath *path) {
  LLVMValueRef list = unconverted(LLVMGetOperand(call, PARALLEL_LIST));
  bool is_found = false;
  for (LLVMValueRef at = LLVMGetPreviousInstruction(call); at; at = instruction_before(at)) {
    LLVMValueRef element =
        LLVMIsAStoreInst(at) ? LLVMIsAGetElementPtrInst(LLVMGetOperand(at, 1)) : NULL;
    if (!element || unconverted(LLVMGetOperand(element, 0)) != list) continue;
    unsigned index = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(element, 2));
    is_found |=
        hand_over(scope, (Handover){at, 0, parameter}, LLVMGetOperand(call, PARALLEL_FUNCTION),
                  THREAD_NUMBER_PARAMETERS + index, path);
  }
  return is_found;
}

static bool follow_call(const Scope *scope, LLVMValueRef call, LLVMValueRef parameter,
                        LastValuePath *path) {
  if (ir_calls(call, "__kmpc_parallel_")) return follow_list(scope, call, parameter, path);
  bool forks = ir_calls(call, "__kmpc_fork_"), is_found = false;
  LLVMValueRef callee = forks ? LLVMGetOperand(call, FORK_FUNCTION) : ir_callee(call);
  for (unsigned i = forks ? FORK_FUNCTION + 1 : 0; i < LLVMGetNumArgOperands(call); i++)
    is_found |= hand_over(scope, (Handover){call, i, parameter}, callee,
                          forks ? i - (FORK_FUNCTION + 1) + THREAD_NUMBER_PARAMETERS : i, path);
  return is_found;
}

static bool is_loaded(LLVMValueRef variable) {
  EACH_INSTRUCTION (load, ir_function_of(variable))
    if (LLVMIsALoadInst(load) && last_value_source(load) == variable) return true;
  return false;
}

static bool find_last_stores(const Scope *scope, const Values *stores, LLVMValueRef parameter,
                             LastValuePath *path) {
  size_t known = path->stores.count;
  FOR_EACH (store, stores) {
    LLVMValueRef original = copied_to(*store);
    if (!stands_for(scope, original, parameter)) continue;
    values_add(&path->stores, *store);
    path->innermost = parameter;
    path->reads_initial_value |= original != copied_from(*store) && is_loaded(original);
  }
  return path->stores.count > known;
}

// Every level of the construct computes a counter's last value, so the outermost serves.
static bool find_counter(const Scope *scope, LLVMValueRef parameter, LastValuePath *path) {
  FOR_EACH (copy, &scope->copies) {
    if (stands_for(scope, copied_to(*copy), parameter)) return false;
  }
  return path->is_counter = find_last_stores(scope, &scope->counts, parameter, path);
}

static bool follow(LLVMValueRef parameter, unsigned line, LastValuePath *path) {
  if (contains(&path->parameters, parameter)) return true;
  if (!last_value_initial_store(parameter)) return false;
  LLVMValueRef function = LLVMGetParamParent(parameter);
  Scope scope = read_scope(function, line);
  bool is_found = false;
  EACH_INSTRUCTION (call, function)
    if (ir_callee(call)) is_found |= follow_call(&scope, call, parameter, path);
  is_found = is_found || find_counter(&scope, parameter, path) ||
             find_last_stores(&scope, &scope.copies, parameter, path);
  if (is_found) values_add(&path->parameters, parameter);
  VECTOR_FREE(&scope.copies);
  VECTOR_FREE(&scope.counts);
  return is_found;
}

bool last_value_follow(LLVMValueRef parameter, unsigned line, LastValuePath *path) {
  *path = (LastValuePath){0};
  return follow(parameter, line, path);
}

void last_value_free(LastValuePath *path) {
  VECTOR_FREE(&path->parameters);
  VECTOR_FREE(&path->handovers);
  VECTOR_FREE(&path->stores);
}
