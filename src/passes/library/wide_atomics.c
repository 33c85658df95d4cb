// Sends the atomic accesses that no instruction can do to device/memory/atomics.c: those wider than
// 8 bytes or not aligned to their size, and clang's calls of libatomic.
//
//   call void @__atomic_load(i64 16, ptr %z, ptr %old, i32 0)   ->   @__ferry_atomic_load(...)
//   atomicrmw add ptr %n, i128 1 monotonic   ->   @__ferry_atomic_add(ptr %n, i128 1, i32 0)
//
// libatomic's own names will not do, because a linker keeps such functions whether used or not.
#include "base/text.h"
#include "passes/library/values.h"
#include "passes/pipeline.h"

#include <llvm-c/Target.h>

enum { WIDEST_INSTRUCTION = 8, WIDEST_UPDATE = 16 };

typedef struct {
  LLVMValueRef instruction;
  LLVMTypeRef type;
  LLVMValueRef size, object, order;
} Access;

static LLVMValueRef plain_pointer(LLVMValueRef instruction, LLVMValueRef pointer) {
  return LLVMBuildPointerCast(ir_before(instruction), pointer, ir_pointer_type(), "");
}

static LLVMValueRef in_memory(const Access *access, LLVMValueRef value) {
  LLVMValueRef place = temporary_for(access->instruction, access->type);
  LLVMBuildStore(ir_before(access->instruction), value, place);
  return place;
}

static LLVMValueRef load(const Access *access) {
  LLVMValueRef old = temporary_for(access->instruction, access->type);
  LLVMBuilderRef builder = ir_before(access->instruction);
  ir_call(builder, ir_void_type(), "__ferry_atomic_load",
          ARGUMENTS(access->size, access->object, old, access->order));
  return LLVMBuildLoad2(builder, access->type, old, "");
}

static LLVMValueRef exchange(const Access *access, LLVMValueRef value) {
  LLVMValueRef place = in_memory(access, value);
  LLVMBuilderRef builder = ir_before(access->instruction);
  ir_call(builder, ir_void_type(), "__ferry_atomic_exchange",
          ARGUMENTS(access->size, access->object, place, place, access->order));
  return LLVMBuildLoad2(builder, access->type, place, "");
}

static LLVMValueRef call_compare_exchange(LLVMValueRef instruction, LLVMValueRef *arguments,
                                          size_t count) {
  return ir_call(ir_before(instruction), ir_int_type(1), "__ferry_atomic_compare_exchange",
                 arguments, count);
}

static LLVMValueRef compare_exchange(const Access *access) {
  LLVMValueRef instruction = access->instruction, spare = temporary_for(instruction, access->type);
  LLVMValueRef expected = in_memory(access, LLVMGetOperand(instruction, 1));
  LLVMValueRef desired = in_memory(access, LLVMGetOperand(instruction, 2));
  LLVMValueRef is_done =
      call_compare_exchange(instruction, ARGUMENTS(access->size, access->object, expected, desired,
                                                   access->order, access->order, spare));
  LLVMBuilderRef builder = ir_before(instruction);
  LLVMValueRef old = LLVMBuildLoad2(builder, access->type, expected, "");
  LLVMValueRef pair =
      LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(instruction)), old, 0, "");
  return LLVMBuildInsertValue(builder, pair, is_done, 1, "");
}

static const char *const updates[] = {
    [LLVMAtomicRMWBinOpAdd] = "add",   [LLVMAtomicRMWBinOpSub] = "sub",
    [LLVMAtomicRMWBinOpAnd] = "and",   [LLVMAtomicRMWBinOpNand] = "nand",
    [LLVMAtomicRMWBinOpOr] = "or",     [LLVMAtomicRMWBinOpXor] = "xor",
    [LLVMAtomicRMWBinOpMax] = "max",   [LLVMAtomicRMWBinOpMin] = "min",
    [LLVMAtomicRMWBinOpUMax] = "umax", [LLVMAtomicRMWBinOpUMin] = "umin"};

// NULL if the library lacks the operation.
static LLVMValueRef update(const Access *access) {
  LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access->instruction);
  LLVMValueRef operand = LLVMGetOperand(access->instruction, 1);
  if (operation == LLVMAtomicRMWBinOpXchg) return exchange(access, operand);
  if (operation >= COUNT_OF(updates) || LLVMConstIntGetZExtValue(access->size) != WIDEST_UPDATE)
    return NULL;
  return ir_call(ir_before(access->instruction), access->type,
                 string_format("__ferry_atomic_%s", updates[operation]),
                 ARGUMENTS(access->object, operand, access->order));
}

static bool is_relaxed(LLVMValueRef instruction) {
  if (!LLVMIsAAtomicCmpXchgInst(instruction))
    return LLVMGetOrdering(instruction) <= LLVMAtomicOrderingMonotonic;
  return LLVMGetCmpXchgSuccessOrdering(instruction) <= LLVMAtomicOrderingMonotonic &&
         LLVMGetCmpXchgFailureOrdering(instruction) <= LLVMAtomicOrderingMonotonic;
}

static void lower_instruction(LLVMModuleRef module, LLVMValueRef instruction) {
  bool is_store = LLVMIsAStoreInst(instruction), is_load = LLVMIsALoadInst(instruction);
  LLVMValueRef value = is_load ? instruction : LLVMGetOperand(instruction, is_store ? 0 : 1);
  uint64_t size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), LLVMTypeOf(value));
  if (size <= WIDEST_INSTRUCTION && LLVMGetAlignment(instruction) >= size) return;
  Access access = {instruction, LLVMTypeOf(value), ir_int64(size),
                   plain_pointer(instruction, LLVMGetOperand(instruction, is_store ? 1 : 0)),
                   ir_int32(is_relaxed(instruction) ? __ATOMIC_RELAXED : __ATOMIC_SEQ_CST)};
  LLVMValueRef result = is_load                             ? load(&access)
                        : is_store                          ? exchange(&access, value)
                        : LLVMIsAAtomicRMWInst(instruction) ? update(&access)
                                                            : compare_exchange(&access);
  if (result) ir_replace(instruction, result);
}

// The runtime needs room for one more value, whose size the compiler always knows.
static void lower_compare_exchange_call(LLVMValueRef call) {
  enum { GIVEN = 6 };
  LLVMValueRef arguments[GIVEN + 1];
  if (LLVMGetNumArgOperands(call) != GIVEN || !LLVMIsAConstantInt(LLVMGetOperand(call, 0))) return;
  for (unsigned i = 0; i < GIVEN; i++) arguments[i] = LLVMGetOperand(call, i);
  for (unsigned i = 1; i <= 3; i++) arguments[i] = plain_pointer(call, arguments[i]);
  arguments[GIVEN] =
      temporary_for(call, LLVMArrayType2(ir_int_type(8), LLVMConstIntGetZExtValue(*arguments)));
  ir_replace(call, call_compare_exchange(call, arguments, COUNT_OF(arguments)));
}

// For AMD, clang passes some of these pointers in the address space of what they point to.
static void lower_call(LLVMValueRef call, const char *name) {
  unsigned count = LLVMGetNumArgOperands(call);
  LLVMValueRef arguments[count + 1];
  for (unsigned i = 0; i < count; i++) {
    arguments[i] = LLVMGetOperand(call, i);
    if (is_of_kind(LLVMTypeOf(arguments[i]), LLVMPointerTypeKind))
      arguments[i] = plain_pointer(call, arguments[i]);
  }
  ir_replace(call, ir_call(ir_before(call), LLVMTypeOf(call), name, arguments, count));
}

static void lower_calls(LLVMModuleRef module, const char *callee, const char *operation) {
  Values calls = ir_calls_of(module, callee);
  FOR_EACH (call, &calls) lower_call(*call, text_format("__ferry_atomic_%s", operation).chars);
  VECTOR_FREE(&calls);
}

void pass_wide_atomics(LLVMModuleRef module) {
  static const char *const simple[] = {"load", "store", "exchange", "is_lock_free"};
  for (size_t i = 0; i < COUNT_OF(simple); i++)
    lower_calls(module, text_format("__atomic_%s", simple[i]).chars, simple[i]);
  for (size_t i = 0; i < COUNT_OF(updates); i++)
    if (updates[i])
      lower_calls(module, text_format("__atomic_fetch_%s_16", updates[i]).chars, updates[i]);
  Values calls = ir_calls_of(module, "__atomic_compare_exchange");
  FOR_EACH (call, &calls) lower_compare_exchange_call(*call);
  VECTOR_FREE(&calls);
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function)
      if (is_atomic(instruction)) lower_instruction(module, instruction);
}
