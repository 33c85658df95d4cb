// Gives each run of a construct with `lastprivate(conditional:)` a record of its own. clang keeps
// the latest assignment in globals, which all teams, all threads that run the construct by
// themselves, and all later runs share. It also overwrites the original if there was no assignment.
// It takes no note of those to a complex number, and release 19 of none at all.
//
//   x = ...; critical { if (@iteration <= i) { @iteration = i; @value = x; } }
//   ...
//   barrier; if (is_last) original = @value;
//
//   ->   x = ...; if (rank <= i + 1) { rank = i + 1; value = x; }     in each thread's variables
//        ...
//        barrier; all threads take the value of the one with the highest rank;
//        if (is_last && that rank != 0) original = value;
#include "passes/clauses/team.h"
#include "passes/clauses/tracing.h"
#include "passes/own_release.h"
#include "passes/pipeline.h"

#include <string.h>

// The code that follows an assignment.
typedef struct {
  LLVMValueRef critical; // NULL once it is repaired
  LLVMValueRef test;     // compares the latest iteration with this one
  LLVMValueRef global;   // holds the value
} Update;

typedef VECTOR(Update) Updates;

// The latest assignment that a thread knows of. Its rank is its iteration plus one, or 0 for none.
typedef struct {
  LLVMValueRef rank, value;
} Latest;

// clang's own global that `address` points into, or NULL.
static LLVMValueRef global_at(LLVMValueRef address) {
  LLVMValueRef global = LLVMIsAGlobalVariable(ir_without_casts(address));
  bool is_clangs =
      global && LLVMGetLinkage(global) != LLVMExternalLinkage && strstr(ir_name(global), "pl_cond");
  return is_clangs ? global : NULL;
}

static LLVMBasicBlockRef recording_block(const Update *update) {
  return LLVMGetSuccessor(only_user(update->test), 0);
}

static LLVMValueRef iteration_of(const Update *update) { return LLVMGetOperand(update->test, 1); }

// The loop's counter tells nested constructs with the same variable apart.
static LLVMValueRef counter_of(const Update *update) {
  return LLVMGetOperand(iteration_of(update), 0);
}

static bool find_update(LLVMValueRef critical, Update *update) {
  if (!ir_calls(critical, "__kmpc_critical") || !global_at(LLVMGetOperand(critical, 2)))
    return false;
  LLVMValueRef latest = LLVMGetNextInstruction(critical);
  if (!LLVMIsALoadInst(latest) || !global_at(LLVMGetOperand(latest, 0))) return false;
  *update = (Update){.critical = critical, .test = only_user(latest)};
  if (!has_opcode(update->test, LLVMICmp) || !ir_is_branch(only_user(update->test)) ||
      !LLVMIsALoadInst(iteration_of(update)))
    return false;
  EACH_IN_BLOCK (at, recording_block(update))
    if (LLVMIsAStoreInst(at)) update->global = global_at(LLVMGetOperand(at, 1));
  return update->global;
}

static void remove_critical(LLVMValueRef critical) {
  LLVMValueRef end = critical;
  while (!ir_calls(end, "__kmpc_end_critical")) end = next_in_function(end);
  LLVMInstructionEraseFromParent(end);
  LLVMInstructionEraseFromParent(critical);
}

static LLVMValueRef rank_of(LLVMBuilderRef builder, LLVMValueRef iteration) {
  return LLVMBuildAdd(builder, LLVMBuildZExtOrBitCast(builder, iteration, ir_int_type(64), ""),
                      ir_int64(1), "");
}

// A thread need not get its chunks in order, so it still compares.
static LLVMValueRef is_latest(LLVMBuilderRef builder, const Latest *latest, LLVMValueRef rank) {
  LLVMValueRef known = LLVMBuildLoad2(builder, ir_int_type(64), latest->rank, "");
  return LLVMBuildICmp(builder, LLVMIntULE, known, rank, "");
}

static void record_in(const Latest *latest, Update *update) {
  LLVMBuilderRef builder = ir_before(update->test);
  LLVMValueRef rank = rank_of(builder, iteration_of(update));
  LLVMValueRef is_later = is_latest(builder, latest, rank);
  EACH_IN_BLOCK (at, recording_block(update)) {
    if (!LLVMIsAStoreInst(at)) continue;
    if (global_at(LLVMGetOperand(at, 1)) == update->global) {
      LLVMSetOperand(at, 1, latest->value);
    } else {
      LLVMBuildStore(ir_before(at), rank, latest->rank);
      LLVMInstructionEraseFromParent(at);
    }
  }
  LLVMValueRef old = LLVMGetOperand(update->test, 0);
  ir_replace(update->test, is_later);
  LLVMInstructionEraseFromParent(old);
  remove_critical(update->critical);
  update->critical = NULL;
}

// A worksharing construct has one before its last thread copies out. A simd loop has none.
static LLVMValueRef barrier_between(LLVMValueRef update, LLVMValueRef result) {
  for (LLVMValueRef at = result; at != update; at = previous_in_function(at))
    if (ir_calls(at, "__kmpc_barrier")) return at;
  return NULL;
}

// Returns the highest rank of the team, whose value each thread then has. The threads find it in a
// variable of the primary one, which the last broadcast keeps alive.
static LLVMValueRef agree(const Latest *latest, LLVMTypeRef type, LLVMValueRef barrier) {
  LLVMValueRef ident = LLVMGetOperand(barrier, 0), place = LLVMGetNextInstruction(barrier);
  LLVMValueRef is_primary = team_is_primary(place, ident);
  LLVMValueRef highest = ir_add_variable(ir_function_of(barrier), ir_int_type(64));
  LLVMBuilderRef builder = ir_before(place);
  LLVMValueRef own = LLVMBuildLoad2(builder, ir_int_type(64), latest->rank, "");
  LLVMBuildStore(builder, ir_int64(0), latest->rank);
  LLVMBuildStore(builder, ir_int64(0), highest);
  highest = team_broadcast(place, ident, highest, is_primary);
  LLVMBuildAtomicRMW(ir_before(place), LLVMAtomicRMWBinOpUMax, highest, own,
                     LLVMAtomicOrderingMonotonic, false);
  ir_move_before(barrier, place);
  builder = ir_before(place);
  LLVMValueRef rank = LLVMBuildLoad2(builder, ir_int_type(64), highest, "");
  LLVMValueRef has_it = LLVMBuildICmp(builder, LLVMIntEQ, own, rank, "");
  LLVMValueRef is_source =
      LLVMBuildSelect(builder, LLVMBuildIsNull(builder, rank, ""), is_primary, has_it, "");
  LLVMValueRef value =
      team_broadcast(place, ident, LLVMBuildLoad2(builder, type, latest->value, ""), is_source);
  LLVMBuildStore(ir_before(place), value, latest->value);
  return rank;
}

static LLVMValueRef take_rank(const Latest *latest, LLVMValueRef place) {
  LLVMBuilderRef builder = ir_before(place);
  LLVMValueRef rank = LLVMBuildLoad2(builder, ir_int_type(64), latest->rank, "");
  LLVMBuildStore(builder, ir_int64(0), latest->rank);
  return rank;
}

static LLVMValueRef store_after(LLVMValueRef at) {
  do at = next_in_function(at);
  while (!LLVMIsAStoreInst(at));
  return at;
}

// `result` is stored to the private copy, and that, part by part, to the original.
static void copy_out_if_assigned(LLVMValueRef result, LLVMValueRef rank) {
  LLVMValueRef first = store_after(store_after(result));
  bool is_complex = LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMStructTypeKind &&
                    LLVMTypeOf(LLVMGetOperand(first, 0)) != LLVMTypeOf(result);
  LLVMValueRef end = LLVMGetNextInstruction(is_complex ? store_after(first) : first);
  run_only_if(LLVMBuildIsNotNull(ir_before(first), rank, ""), first, end);
}

static Latest add_latest(LLVMValueRef function, LLVMTypeRef type) {
  LLVMValueRef start = ir_after_variables(function);
  Latest latest = {ir_add_variable(function, ir_int_type(64)), ir_add_variable(function, type)};
  LLVMBuildStore(ir_before(start), ir_int64(0), latest.rank);
  return latest;
}

// `result` reads the value at the end of a construct. `updates` are those before it.
static void repair(LLVMValueRef result, Updates *updates) {
  LLVMValueRef global = global_at(LLVMGetOperand(result, 0));
  const Update *last = NULL;
  FOR_EACH (update, updates)
    if (update->critical && update->global == global) last = update;
  LLVMValueRef counter = last ? counter_of(last) : NULL;
  LLVMValueRef barrier = last ? barrier_between(last->critical, result) : NULL;
  Latest latest = add_latest(ir_function_of(result), LLVMGlobalGetValueType(global));
  FOR_EACH (update, updates)
    if (update->critical && update->global == global && counter_of(update) == counter)
      record_in(&latest, update);
  LLVMValueRef rank = barrier ? agree(&latest, LLVMGlobalGetValueType(global), barrier)
                              : take_rank(&latest, result);
  LLVMSetOperand(result, 0, latest.value);
  copy_out_if_assigned(result, rank);
}

// clang keeps each private copy in the first field of a struct with this name.
static bool is_private_copy(LLVMValueRef address) {
  if (!LLVMIsAGetElementPtrInst(address)) return false;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
  return name && strstr(name, ".lasprivate.conditional") && LLVMGetNumOperands(address) == 3 &&
         LLVMIsNull(LLVMGetOperand(address, 2)) &&
         LLVMIsAAllocaInst(without_space_cast(LLVMGetOperand(address, 0)));
}

static LLVMTypeRef type_of_copy(LLVMValueRef copy) {
  return LLVMStructGetTypeAtIndex(LLVMGetGEPSourceElementType(copy), 0);
}

// Which part of `copy` is at `address`: 1 for a complex number's second, else 0, or -1 for none.
static int part_of(LLVMValueRef address, LLVMValueRef copy) {
  if (address == copy) return 0;
  if (!has_opcode(address, LLVMGetElementPtr) || LLVMGetOperand(address, 0) != copy) return -1;
  return !LLVMIsNull(LLVMGetOperand(address, LLVMGetNumOperands(address) - 1));
}

// The store that starts the counter of the first worksharing loop after `at` at its lower bound.
static LLVMValueRef counter_start_after(LLVMValueRef at) {
  enum { STATIC_LOWER = 4, DISPATCH_LOWER = 3 };
  while (!ir_calls(at, "__kmpc_for_static_init") && !ir_calls(at, "__kmpc_dispatch_next"))
    at = next_in_function(at);
  LLVMValueRef lower =
      LLVMGetOperand(at, ir_calls(at, "__kmpc_for_") ? STATIC_LOWER : DISPATCH_LOWER);
  do at = store_after(at);
  while (!LLVMIsALoadInst(LLVMGetOperand(at, 0)) ||
         ir_accessed_address(LLVMGetOperand(at, 0)) != lower);
  return at;
}

// A simd loop runs in order, and has no `counter_start`.
static void record_after(LLVMValueRef write, LLVMValueRef copy, const Latest *latest,
                         LLVMValueRef counter_start) {
  LLVMValueRef end = LLVMGetNextInstruction(write), rank = ir_int64(1);
  LLVMBuilderRef builder = ir_before(end);
  if (counter_start)
    rank = rank_of(builder, LLVMBuildLoad2(builder, LLVMTypeOf(LLVMGetOperand(counter_start, 0)),
                                           LLVMGetOperand(counter_start, 1), ""));
  LLVMValueRef is_later = is_latest(builder, latest, rank);
  LLVMValueRef value = LLVMBuildLoad2(builder, type_of_copy(copy), copy, "");
  LLVMBuildStore(builder, value, latest->value);
  LLVMBuildStore(builder, rank, latest->rank);
  run_only_if(is_later, value, end);
}

// OpenMP leaves open what an assignment in a called function does, but not one in a nested region.
static void refuse_if_captured(LLVMValueRef copy) {
  EACH_USE (use, copy) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_listed = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == copy &&
                     LLVMIsAGetElementPtrInst(LLVMGetOperand(user, 1));
    if (!is_listed && !ir_calls(user, "__kmpc_fork_")) continue;
    Error *error = error_new(ERROR_INVALID, "clang loses track of a lastprivate(conditional) "
                                            "variable that a nested region shares");
    ir_die_at(user,
              error_advise(error, "Use another variable in the region, and assign it after."));
  }
}

// For a copy of whose assignments clang takes no note. Its last read starts the copying out.
static void track(LLVMValueRef copy) {
  refuse_if_captured(copy);
  Values writes = {0};
  LLVMValueRef read = NULL, last = NULL;
  for (LLVMValueRef at = copy; at; at = next_in_function(at)) {
    int part = part_of(ir_accessed_address(at), copy);
    if (part >= 0 && !LLVMIsALoadInst(at)) values_add(&writes, last = at);
    if (part == 0 && LLVMIsALoadInst(at)) read = at;
  }
  if (last && read && comes_before(last, read)) {
    LLVMTypeRef type = type_of_copy(copy);
    Latest latest = add_latest(ir_function_of(copy), type);
    LLVMValueRef barrier = barrier_between(last, read);
    LLVMValueRef counter_start = barrier ? counter_start_after(copy) : NULL;
    FOR_EACH (write, &writes)
      if (!counter_start || comes_before(counter_start, *write)) // not firstprivate's
        record_after(*write, copy, &latest, counter_start);
    LLVMValueRef rank = barrier ? agree(&latest, type, barrier) : take_rank(&latest, read);
    LLVMValueRef result = LLVMBuildLoad2(ir_before(read), type, latest.value, "");
    LLVMBuildStore(ir_before(read), result, copy);
    copy_out_if_assigned(result, rank);
  }
  VECTOR_FREE(&writes);
}

// Elsewhere clang notes only what some inner constructs do, which track() sees as well.
static bool needs_tracking(LLVMValueRef copy) {
  return is_private_copy(copy) && (!OWN_RELEASE->tracks_conditional_lastprivate ||
                                   LLVMGetTypeKind(type_of_copy(copy)) == LLVMStructTypeKind);
}

// A nested region sets the struct's second field when it assigns, and clang never clears it.
static void clear_flag_when_read(LLVMValueRef copy) {
  EACH_USE (use, LLVMGetOperand(copy, 0)) {
    LLVMValueRef flag = LLVMIsAGetElementPtrInst(LLVMGetUser(use)), read = only_user(flag);
    if (flag != copy && has_opcode(read, LLVMLoad))
      LLVMBuildStore(ir_before(LLVMGetNextInstruction(read)), LLVMConstNull(LLVMTypeOf(read)),
                     flag);
  }
}

static bool is_result(LLVMValueRef instruction, const Values *globals) {
  if (!LLVMIsALoadInst(instruction)) return false;
  FOR_EACH (global, globals)
    if (global_at(LLVMGetOperand(instruction, 0)) == *global) return true;
  return false;
}

static void repair_function(LLVMValueRef function, const Values *globals) {
  Updates updates = {0};
  Values steps = {0}, copies = {0};
  EACH_INSTRUCTION (at, function) {
    if (ir_calls(at, "__kmpc_critical") || is_result(at, globals)) values_add(&steps, at);
    if (is_private_copy(at)) values_add(&copies, at);
  }
  FOR_EACH (step, &steps) {
    Update update;
    if (find_update(*step, &update)) ir_require(VECTOR_PUSH(&updates, update));
    if (!LLVMIsALoadInst(*step)) continue;
    if (needs_tracking(LLVMGetOperand(store_after(*step), 1)))
      LLVMInstructionEraseFromParent(store_after(*step));
    else
      repair(*step, &updates);
  }
  FOR_EACH (copy, &copies) {
    if (needs_tracking(*copy))
      track(*copy);
    else
      clear_flag_when_read(*copy);
  }
  VECTOR_FREE(&copies);
  VECTOR_FREE(&steps);
  VECTOR_FREE(&updates);
}

void pass_conditional_lastprivate(LLVMModuleRef module) {
  Values criticals = ir_calls_of(module, "__kmpc_critical"), globals = {0};
  FOR_EACH (critical, &criticals) {
    Update update;
    if (find_update(*critical, &update)) values_add(&globals, update.global);
  }
  EACH_FUNCTION (function, module) repair_function(function, &globals);
  VECTOR_FREE(&globals);
  VECTOR_FREE(&criticals);
}
