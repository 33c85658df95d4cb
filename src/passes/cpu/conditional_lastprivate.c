// Gives each execution of a loop with lastprivate(conditional) a record of its own. clang keeps the
// latest assignment and its iteration in globals, which all teams share and nothing resets.
//
//   if (@iteration <= i) @iteration = i, @value = private   ->   the same in a record on the stack
//   x = @value                                              ->   if (record.is_set) x =
//   record.value
//
// The threads of a worksharing loop all use the record of thread 0.
//
// clang 19 tracks no assignments at all. There the record holds the latest iteration that made one,
// and the thread that ran it writes the original variable.
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <llvm/Config/llvm-config.h>

enum { ITERATION_OFFSET = 16, IS_SET_OFFSET = 24, RECORD_SIZE = 32, RECORD_ALIGNMENT = 16 };

typedef struct {
  LLVMValueRef global;      // that holds the value
  LLVMValueRef private;     // the address of the thread's copy, computed where the loop starts
  LLVMValueRef read, write; // of the global after the loop, and of the original variable
  LLVMValueRef barrier;     // before those, if the loop is a worksharing one
} Loop;

static LLVMValueRef without_casts(LLVMValueRef value) {
  while (LLVMIsACastInst(value)) value = LLVMGetOperand(value, 0);
  return value;
}

static LLVMValueRef next_store(LLVMValueRef instruction) {
  do instruction = LLVMGetNextInstruction(instruction);
  while (instruction && !LLVMIsAStoreInst(instruction));
  return instruction;
}

// The private copy is the first member of a struct.
static LLVMValueRef holder_of(LLVMValueRef address) {
  return LLVMIsAGetElementPtrInst(address) ? without_casts(LLVMGetOperand(address, 0)) : NULL;
}

static bool stores_private(const Loop *loop, LLVMValueRef store) {
  LLVMValueRef load = LLVMIsALoadInst(without_casts(LLVMGetOperand(store, 0)));
  return load && holder_of(LLVMGetOperand(load, 0)) == holder_of(loop->private);
}

static LLVMValueRef only_branch_to(LLVMValueRef instruction) {
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(LLVMGetInstructionParent(instruction)));
  return use && !LLVMGetNextUse(use) ? LLVMIsABranchInst(LLVMGetUser(use)) : NULL;
}

static LLVMValueRef barrier_before(LLVMValueRef read) {
  LLVMValueRef branch = only_branch_to(read);
  LLVMValueRef before = branch ? LLVMGetPreviousInstruction(branch) : NULL;
  return before && ir_calls(before, "__kmpc_barrier") ? before : NULL;
}

// After the loop comes `private = global; original = private`.
static bool find_loop(LLVMValueRef global, LLVMValueRef read, Loop *loop) {
  LLVMValueRef copy = next_store(read);
  if (!copy || !holder_of(LLVMGetOperand(copy, 1))) return false;
  *loop = (Loop){global, LLVMGetOperand(copy, 1), read, next_store(copy)};
  loop->barrier = barrier_before(read);
  return loop->write && stores_private(loop, loop->write);
}

static LLVMValueRef new_variable(LLVMValueRef function, unsigned size) {
  LLVMBuilderRef builder = ir_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  LLVMValueRef variable =
      LLVMBuildAlloca(builder, LLVMArrayType2(LLVMInt8TypeInContext(ir_context()), size), "record");
  LLVMSetAlignment(variable, RECORD_ALIGNMENT);
  return LLVMBuildPointerCast(builder, variable, ir_pointer_type(), "");
}

static LLVMValueRef field_at(LLVMBuilderRef builder, LLVMValueRef record, uint64_t offset) {
  return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(ir_context()), record,
                       ARGUMENTS(ir_int64(offset)), "");
}

static LLVMValueRef address_copier(LLVMModuleRef module) {
  LLVMTypeRef parameters[] = {ir_pointer_type(), ir_pointer_type()};
  LLVMValueRef copier = LLVMAddFunction(module, "ferry.copy_address",
                                        LLVMFunctionType(ir_void_type(), parameters, 2, false));
  LLVMSetLinkage(copier, LLVMInternalLinkage);
  LLVMBuilderRef builder = ir_at_end(LLVMAppendBasicBlockInContext(ir_context(), copier, ""));
  LLVMBuildStore(builder, LLVMBuildLoad2(builder, ir_pointer_type(), LLVMGetParam(copier, 1), ""),
                 LLVMGetParam(copier, 0));
  LLVMBuildRetVoid(builder);
  return copier;
}

// A second barrier keeps thread 0's record until the last value has been read from it.
static LLVMValueRef share_record(const Loop *loop, LLVMValueRef start, LLVMValueRef record) {
  LLVMValueRef function = ir_function_of(start), ident = LLVMGetOperand(loop->barrier, 0);
  LLVMValueRef slot = new_variable(function, sizeof(void *));
  LLVMValueRef copier = address_copier(LLVMGetGlobalParent(function));
  LLVMBasicBlockRef done = LLVMGetSuccessor(LLVMGetNextInstruction(loop->barrier), 1);
  LLVMInsertIntoBuilder(ir_before(LLVMGetFirstInstruction(done)),
                        LLVMInstructionClone(loop->barrier));

  LLVMBuilderRef builder = ir_before(start);
  LLVMTypeRef int32 = LLVMTypeOf(ir_int32(0));
  LLVMValueRef thread = ir_call(builder, int32, "__kmpc_global_thread_num", ARGUMENTS(ident));
  LLVMValueRef is_first =
      LLVMBuildIsNull(builder, ir_call(builder, int32, "omp_get_thread_num", NULL, 0), "");
  LLVMBuildStore(builder, record, slot);
  ir_call(builder, ir_void_type(), "__kmpc_copyprivate",
          ARGUMENTS(ident, thread, ir_int64(sizeof(void *)), slot, copier,
                    LLVMBuildZExt(builder, is_first, int32, "")));
  return LLVMBuildLoad2(builder, ir_pointer_type(), slot, "");
}

static LLVMValueRef start_record(const Loop *loop) {
  LLVMValueRef start = LLVMGetNextInstruction(loop->private);
  LLVMValueRef record = new_variable(ir_function_of(start), RECORD_SIZE);
  LLVMBuildMemSet(ir_before(start), record, LLVMConstNull(LLVMInt8TypeInContext(ir_context())),
                  ir_int64(RECORD_SIZE), RECORD_ALIGNMENT);
  return loop->barrier ? share_record(loop, start, record) : record;
}

// The update's block first stores the iteration, and is entered on a test of the earlier one.
static void redirect_update(LLVMValueRef update, LLVMValueRef record) {
  LLVMValueRef note = LLVMGetFirstInstruction(LLVMGetInstructionParent(update));
  LLVMValueRef earlier = LLVMGetOperand(LLVMGetCondition(only_branch_to(update)), 0);
  LLVMValueRef iteration = field_at(ir_before(earlier), record, ITERATION_OFFSET);
  LLVMSetOperand(earlier, 0, iteration);
  LLVMSetOperand(note, 1, iteration);
  LLVMSetOperand(update, 1, record);
  LLVMBuilderRef builder = ir_before(update);
  LLVMBuildStore(builder, ir_int32(1), field_at(builder, record, IS_SET_OFFSET));
}

static void redirect_result(const Loop *loop, LLVMValueRef record) {
  LLVMSetOperand(loop->read, 0, record);
  LLVMBuilderRef builder = ir_before(loop->write);
  LLVMValueRef is_set = LLVMBuildLoad2(builder, LLVMTypeOf(ir_int32(0)),
                                       field_at(builder, record, IS_SET_OFFSET), "");
  LLVMValueRef original = LLVMGetOperand(loop->write, 1);
  LLVMSetOperand(
      loop->write, 1,
      LLVMBuildSelect(builder, LLVMBuildIsNull(builder, is_set, ""), loop->private, original, ""));
}

static void repair(const Loop *loop) {
  LLVMValueRef record = start_record(loop);
  EACH_INSTRUCTION (store, ir_function_of(loop->read))
    if (LLVMIsAStoreInst(store) && ir_without_casts(LLVMGetOperand(store, 1)) == loop->global &&
        stores_private(loop, store))
      redirect_update(store, record);
  redirect_result(loop, record);
}

static void add_reads(LLVMValueRef address, Values *reads) {
  EACH_USE (use, address) {
    if (LLVMIsALoadInst(LLVMGetUser(use))) values_add(reads, LLVMGetUser(use));
    if (LLVMIsAConstantExpr(LLVMGetUser(use))) add_reads(LLVMGetUser(use), reads);
  }
}

// Such a global has a lock named after it, in the host's spelling or a GPU's.
static bool holds_value(LLVMValueRef global) {
  LLVMModuleRef module = LLVMGetGlobalParent(global);
  const char *name = ir_name(global);
  if (!text_starts_with(name, "pl_cond")) return false;
  return (LLVMGetNamedGlobal(module, ir_format(".gomp_critical_user_%s.var", name)) ||
          LLVMGetNamedGlobal(module, ir_format("_gomp_critical_user_%s$var", name))) &&
         LLVMGetTypeKind(LLVMGlobalGetValueType(global)) != LLVMStructTypeKind;
}

static bool is_passed_to_runtime(LLVMValueRef variable) {
  EACH_USE (use, variable)
    if (ir_calls(LLVMGetUser(use), "__kmpc_")) return true;
  return false;
}

// The load of the loop's counter, if `block` is a header that starts with one.
static LLVMValueRef counter_at(LLVMBasicBlockRef block) {
  LLVMValueRef load = LLVMIsALoadInst(LLVMGetFirstInstruction(block));
  if (!load || is_passed_to_runtime(LLVMGetOperand(load, 0))) return NULL;
  EACH_USE (use, LLVMBasicBlockAsValue(block)) {
    LLVMValueRef step = LLVMGetPreviousInstruction(LLVMGetUser(use));
    if (LLVMIsAStoreInst(step) && LLVMGetOperand(step, 1) == LLVMGetOperand(load, 0)) return load;
  }
  return NULL;
}

// Finds the loop's counter and the assignments in it, and fills in the rest of `loop`.
static LLVMValueRef find_untracked_loop(Loop *loop, Values *assignments) {
  LLVMValueRef counter = NULL;
  for (LLVMBasicBlockRef block = LLVMGetInstructionParent(loop->private);
       (block = LLVMGetNextBasicBlock(block));) {
    if (!counter) counter = counter_at(block);
    EACH_IN_BLOCK (access, block) {
      if (LLVMIsALoadInst(access) && LLVMGetOperand(access, 0) == loop->private)
        loop->read = access;
      if (counter && LLVMIsAStoreInst(access) && LLVMGetOperand(access, 1) == loop->private)
        values_add(assignments, access);
    }
  }
  loop->write = loop->read ? next_store(loop->read) : NULL;
  loop->barrier = loop->read ? barrier_before(loop->read) : NULL;
  return loop->write && stores_private(loop, loop->write) ? counter : NULL;
}

// Iterations are counted from 1 here, so that 0 means none.
static void track(LLVMValueRef assignment, LLVMValueRef counter, LLVMValueRef own,
                  LLVMValueRef record) {
  LLVMBuilderRef builder = ir_before(assignment);
  LLVMValueRef now = LLVMBuildLoad2(builder, LLVMTypeOf(counter), LLVMGetOperand(counter, 0), "");
  now = LLVMBuildZExtOrBitCast(builder, now, LLVMTypeOf(ir_int64(0)), "");
  now = LLVMBuildAdd(builder, now, ir_int64(1), "");
  LLVMBuildStore(builder, now, own);
  LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpUMax, record, now, LLVMAtomicOrderingMonotonic,
                     false);
}

// Every thread comes to `place`.
static void write_if_latest(const Loop *loop, LLVMValueRef place, LLVMValueRef own,
                            LLVMValueRef record) {
  LLVMBuilderRef builder = ir_before(place);
  LLVMTypeRef int64 = LLVMTypeOf(ir_int64(0));
  LLVMValueRef original = LLVMGetOperand(loop->write, 1);
  if (LLVMIsAInstruction(original) &&
      LLVMGetInstructionParent(original) == LLVMGetInstructionParent(loop->write))
    LLVMInsertIntoBuilder(builder, original = LLVMInstructionClone(original));
  LLVMValueRef mine = LLVMBuildLoad2(builder, int64, own, "");
  LLVMValueRef latest = LLVMBuildLoad2(builder, int64, record, "");
  LLVMValueRef wins = LLVMBuildAnd(builder, LLVMBuildIsNotNull(builder, mine, ""),
                                   LLVMBuildICmp(builder, LLVMIntEQ, mine, latest, ""), "");
  LLVMValueRef value = LLVMBuildLoad2(builder, LLVMTypeOf(loop->read), loop->private, "");
  LLVMBuildStore(builder, value, LLVMBuildSelect(builder, wins, original, loop->private, ""));
  LLVMInstructionEraseFromParent(loop->write);
}

static bool is_only_read_and_assigned(LLVMValueRef private) {
  EACH_USE (use, private) {
    LLVMValueRef user = LLVMGetUser(use);
    bool assigns = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != private;
    if (!assigns && !LLVMIsALoadInst(user)) return false;
  }
  return true;
}

static void repair_untracked(LLVMValueRef private) {
  Loop loop = {.private = private};
  Values assignments = {0};
  LLVMValueRef counter = find_untracked_loop(&loop, &assignments);
  if (!counter || !is_only_read_and_assigned(private))
    ir_die_at(private, error_advise(error_new(ERROR_INVALID, "clang 19 loses track of this "
                                                             "lastprivate(conditional) variable"),
                                    "use --compiler=22"));
  LLVMValueRef own = new_variable(ir_function_of(private), sizeof(uint64_t));
  LLVMBuildStore(ir_before(private), ir_int64(0), own);
  LLVMValueRef record = start_record(&loop), place = loop.write;
  if (loop.barrier)
    place = LLVMGetFirstInstruction(LLVMGetSuccessor(LLVMGetNextInstruction(loop.barrier), 1));
  FOR_EACH (assignment, &assignments) track(*assignment, counter, own, record);
  write_if_latest(&loop, place, own, record);
  VECTOR_FREE(&assignments);
}

static bool is_private_copy(LLVMValueRef address) {
  if (!LLVMIsAGetElementPtrInst(address) || LLVMGetNumOperands(address) != 3) return false;
  LLVMTypeRef holder = LLVMGetGEPSourceElementType(address);
  const char *name =
      LLVMGetTypeKind(holder) == LLVMStructTypeKind ? LLVMGetStructName(holder) : NULL;
  return name && text_starts_with(name, "struct.lasprivate.conditional") &&
         LLVMGetOperand(address, 2) == ir_int32(0) && LLVMGetFirstUse(address);
}

static void repair_all_untracked(LLVMModuleRef module) {
  EACH_GLOBAL (global, module)
    if (holds_value(global)) return;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (address, function)
      if (is_private_copy(address)) repair_untracked(address);
}

void pass_conditional_lastprivate(LLVMModuleRef module) {
  if (LLVM_VERSION_MAJOR < 22) repair_all_untracked(module);
  EACH_GLOBAL (global, module) {
    Values reads = {0};
    if (holds_value(global)) add_reads(global, &reads);
    Loop loop;
    FOR_EACH (read, &reads)
      if (find_loop(global, *read, &loop)) repair(&loop);
    VECTOR_FREE(&reads);
  }
}
