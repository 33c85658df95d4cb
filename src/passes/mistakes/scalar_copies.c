#include "passes/mistakes/scalar_copies.h"

#include "base/text.h"
#include "symbols/source.h"
#include "wire/check_hooks.h"

enum { FORK_FUNCTION = 2, THREAD_NUMBER_PARAMETERS = 2, PARALLEL_FUNCTION = 5, PARALLEL_LIST = 7 };
enum { NO_COPY = -1, MOST_STEPS = 100000, DEEPEST = 200 };

// How a pointer leads to the scalar: at `offset` from it lies a pointer, which leads on by `next`.
// NULL stands for the scalar's own address.
typedef struct Way {
  int64_t offset;
  const struct Way *next;
} Way;

typedef struct {
  ScalarCopies *found;
  unsigned line; // the construct's
  size_t *steps, depth;
  ptrdiff_t copy;
  bool is_wide;   // passed by address
  bool is_source; // the code only copies it, to a variable of its own
} Search;

static void follow(Search search, LLVMValueRef pointer, const Way *way);

static void note_setting(Search search) {
  search.found->may_be_set = true;
  if (search.copy != NO_COPY) search.found->copies.items[search.copy].may_be_set = true;
}

static LLVMValueRef whole(LLVMValueRef address) {
  return LLVMIsAGetElementPtrInst(address) ? LLVMGetOperand(address, 0) : address;
}

static LLVMValueRef only_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

// The last form of a value that is only converted, as a bool is.
static LLVMValueRef converted(LLVMValueRef value) {
  for (LLVMValueRef user; (user = only_user(value)); value = user)
    if (!LLVMIsACastInst(user) && !LLVMIsAICmpInst(user)) break;
  return value;
}

// The store that puts a value in a local variable, and nowhere else. NULL if there is none.
static LLVMValueRef keeping_store(LLVMValueRef value) {
  value = converted(value);
  LLVMValueRef store = only_user(value);
  bool keeps = store && LLVMIsAStoreInst(store) && LLVMGetOperand(store, 0) == value;
  return keeps && ir_is_fixed_variable(whole(LLVMGetOperand(store, 1))) ? store : NULL;
}

static void add_copy(Search search, LLVMValueRef store) {
  LLVMValueRef variable = whole(LLVMGetOperand(store, 1));
  FOR_EACH (copy, &search.found->copies) {
    if (copy->variable != variable) continue;
    values_add(&copy->first_stores, store);
    return;
  }
  ScalarCopy copy = {variable};
  values_add(&copy.first_stores, store);
  ir_require(VECTOR_PUSH(&search.found->copies, copy));
}

static bool is_first_store(Search search, LLVMValueRef store) {
  if (search.copy == NO_COPY) return false;
  FOR_EACH (first, &search.found->copies.items[search.copy].first_stores) {
    if (*first == store) return true;
  }
  return false;
}

static bool forks(LLVMValueRef call) {
  return ir_calls(call, "__kmpc_fork_call") || ir_calls(call, "__kmpc_fork_teams");
}

// The parameter that gets an operand of a call or of a region. NULL if its function is not here.
static LLVMValueRef receiver(LLVMValueRef call, unsigned operand) {
  LLVMValueRef callee = forks(call) ? LLVMGetOperand(call, FORK_FUNCTION) : ir_callee(call);
  if (forks(call)) operand += THREAD_NUMBER_PARAMETERS - (FORK_FUNCTION + 1);
  bool is_here = callee && LLVMIsAFunction(callee) && !LLVMIsDeclaration(callee);
  return is_here && operand < LLVMCountParams(callee) ? LLVMGetParam(callee, operand) : NULL;
}

static unsigned place_of(LLVMValueRef user, LLVMValueRef operand) {
  unsigned place = 0;
  while (LLVMGetOperand(user, place) != operand) place++;
  return place;
}

// In a combined construct clang gives each team and thread a copy too. With -g it also wraps each
// function in another. A copy for a construct on another line is one that a clause asks for.
static bool goes_on_with_construct(Search search, LLVMValueRef call) {
  if (forks(call)) return LLVMGetDebugLocLine(call) == search.line;
  return ir_callee(call) && text_ends_with(ir_name(ir_callee(call)), "_debug__");
}

static LLVMValueRef only_load(LLVMValueRef variable) {
  LLVMValueRef load = NULL;
  EACH_USE (use, variable) {
    if (!LLVMIsALoadInst(LLVMGetUser(use))) continue;
    if (load) return NULL;
    load = LLVMGetUser(use);
  }
  return load;
}

// The parameter of the construct's next function to which a value goes, at once or through a word.
static LLVMValueRef heir_of(Search search, LLVMValueRef value) {
  LLVMValueRef store = keeping_store(value);
  value = store ? only_load(whole(LLVMGetOperand(store, 1))) : converted(value);
  LLVMValueRef call = value ? only_user(value) : NULL;
  return call && goes_on_with_construct(search, call) ? receiver(call, place_of(call, value))
                                                      : NULL;
}

static bool is_wide_scalar(LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGetAllocatedType(variable);
  bool is_complex = LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMIsLiteralStruct(type);
  bool is_number =
      LLVMGetTypeKind(type) != LLVMStructTypeKind && LLVMGetTypeKind(type) != LLVMArrayTypeKind;
  return (is_complex || is_number) && ir_variable_size(variable) > sizeof(uint64_t) &&
         ir_variable_size(variable) <= WIDEST_SCALAR;
}

static void follow_value(Search search, LLVMValueRef load) {
  LLVMValueRef heir = heir_of(search, load);
  LLVMValueRef store = heir || search.is_source ? keeping_store(heir ? heir : load) : NULL;
  if (store && (heir || is_wide_scalar(whole(LLVMGetOperand(store, 1)))))
    add_copy(search, store);
  else if (!heir && LLVMGetFirstUse(load))
    search.found->is_read = true;
}

static void follow_step(Search search, LLVMValueRef step, const Way *way) {
  int64_t offset = 0;
  if (!ir_add_constant_offset(ir_module_of(step), step, &offset))
    note_setting(search);
  else
    follow(search, step, way ? &(Way){way->offset - offset, way->next} : NULL);
}

// The pointer is kept in a local variable, or in a field of one.
static void follow_kept(Search search, LLVMValueRef slot, const Way *way) {
  int64_t offset = 0;
  if (LLVMIsAAllocaInst(whole(slot)) &&
      (slot == whole(slot) || ir_add_constant_offset(ir_module_of(slot), slot, &offset)))
    follow(search, whole(slot), &(Way){offset, way});
  else
    note_setting(search);
}

static void follow_call(Search search, LLVMValueRef call, LLVMValueRef pointer, const Way *way) {
  unsigned place = place_of(call, pointer);
  LLVMValueRef parameter = receiver(call, place);
  // flang's regions get the first of a list, which is all that it has.
  if (ir_calls(call, "__kmpc_parallel_") && place == PARALLEL_LIST && way) {
    LLVMValueRef region = LLVMIsAFunction(LLVMGetOperand(call, PARALLEL_FUNCTION));
    parameter = region ? LLVMGetLastParam(region) : NULL;
    way = way->next;
  }
  search.is_source = search.is_wide && goes_on_with_construct(search, call);
  if (parameter)
    follow(search, parameter, way);
  else
    note_setting(search);
}

static void follow_use(Search search, LLVMValueRef user, LLVMValueRef pointer, const Way *way) {
  if (LLVMIsAGetElementPtrInst(user)) {
    follow_step(search, user, way);
  } else if (LLVMIsALoadInst(user)) {
    if (!way) follow_value(search, user);
    if (way && !way->offset) follow(search, user, way->next);
  } else if (LLVMIsAStoreInst(user)) {
    if (LLVMGetOperand(user, 0) == pointer)
      follow_kept(search, LLVMGetOperand(user, 1), way);
    else if (!way && !is_first_store(search, user))
      note_setting(search);
  } else if (!LLVMIsACallInst(user)) {
    note_setting(search);
  } else if (!ir_calls(user, "llvm.lifetime.") && !ir_calls(user, "__ferry_race_")) {
    follow_call(search, user, pointer, way);
  }
}

// What cannot be followed, as through recursion, may set the scalar.
static void follow(Search search, LLVMValueRef pointer, const Way *way) {
  if (++search.depth > DEEPEST || ++*search.steps > MOST_STEPS) {
    note_setting(search);
    return;
  }
  EACH_USE (use, pointer) follow_use(search, LLVMGetUser(use), pointer, way);
}

// A parameter's type tells nothing, but only an address is read back as a pointer.
static bool keeps_address(LLVMValueRef store) {
  EACH_USE (use, LLVMGetOperand(store, 1))
    if (LLVMIsALoadInst(LLVMGetUser(use)) && LLVMTypeOf(LLVMGetUser(use)) == ir_pointer_type())
      return true;
  return false;
}

ScalarCopies scalar_copies_of(LLVMValueRef parameter) {
  ScalarCopies found = {0};
  LLVMValueRef kernel = LLVMGetParamParent(parameter), store = keeping_store(parameter);
  size_t steps = 0;
  Search search = {&found, source_of_kernel(ir_name(kernel)).line, &steps, .copy = NO_COPY};
  if (!store || keeps_address(store)) {
    search.is_source = search.is_wide = !ir_is_from(LLVMGetGlobalParent(kernel), "flang");
    follow(search, parameter, NULL);
  } else {
    add_copy(search, store);
  }
  search.is_source = false;
  for (search.copy = 0; (size_t)search.copy < found.copies.count; search.copy++)
    follow(search, found.copies.items[search.copy].variable, NULL);
  return found;
}

void scalar_copies_free(ScalarCopies *found) {
  FOR_EACH (copy, &found->copies) VECTOR_FREE(&copy->first_stores);
  VECTOR_FREE(&found->copies);
}
