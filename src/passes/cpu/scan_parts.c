#include "passes/cpu/scan_parts.h"

enum { THREAD_PARAMETERS = 2 };                         // of a region, before its captures
enum { FORK_CAPTURES = 3, PARALLEL_CAPTURE_ARRAY = 7 }; // arguments of the calls that start one

static LLVMValueRef only_user(LLVMValueRef value) {
  LLVMUseRef use = value ? LLVMGetFirstUse(value) : NULL;
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

static LLVMValueRef first_if_taken(LLVMValueRef branch) {
  return LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0)));
}

static LLVMValueRef count_from(LLVMValueRef last) {
  if (LLVMIsAConstantInt(last))
    return LLVMConstInt(LLVMTypeOf(last), LLVMConstIntGetZExtValue(last) + 1, false);
  return LLVMGetInstructionOpcode(last) == LLVMSub ? LLVMGetOperand(last, 0) : NULL;
}

// Only clang's own loops have phis before the optimizer has run.
bool scan_find_prefix_loop(LLVMValueRef logarithm, PrefixLoop *loop) {
  LLVMValueRef rounds = LLVMIsAFPToUIInst(only_user(only_user(logarithm)));
  loop->repeat_branch = LLVMIsABranchInst(only_user(LLVMIsAICmpInst(only_user(rounds))));
  LLVMValueRef round = loop->repeat_branch ? first_if_taken(loop->repeat_branch) : NULL;
  loop->distance = round ? LLVMIsAPHINode(LLVMGetNextInstruction(round)) : NULL;
  if (!loop->distance) return false;
  loop->entry_branch =
      LLVMIsABranchInst(only_user(LLVMIsAICmpInst(LLVMGetNextInstruction(loop->distance))));
  loop->index = loop->entry_branch ? first_if_taken(loop->entry_branch) : NULL;
  loop->count = loop->index ? count_from(LLVMGetIncomingValue(loop->index, 0)) : NULL;
  return loop->count;
}

static LLVMValueRef only_value_stored_at(LLVMValueRef address) {
  LLVMValueRef value = NULL;
  EACH_USE (use, address) {
    LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
    if (!store || LLVMGetOperand(store, 1) != address) continue;
    if (value) return NULL;
    value = LLVMGetOperand(store, 0);
  }
  return value;
}

// A GPU's region gets its captures in an array.
static LLVMValueRef capture_in(LLVMValueRef array, unsigned index) {
  EACH_USE (use, array) {
    LLVMValueRef slot = LLVMIsAGetElementPtrInst(LLVMGetUser(use));
    if (slot && LLVMGetOperand(slot, (unsigned)LLVMGetNumOperands(slot) - 1) == ir_int64(index))
      return only_value_stored_at(slot);
  }
  return NULL;
}

// Every caller of an outlined function passes the same buffer.
static LLVMValueRef argument_for(LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter), direct = NULL;
  unsigned index = 0;
  while (LLVMGetParam(function, index) != parameter) index++;
  EACH_USE (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (ir_callee(call) == function) direct = LLVMGetOperand(call, index);
    if (index < THREAD_PARAMETERS) continue;
    if (ir_calls(call, "__kmpc_fork_call"))
      return LLVMGetOperand(call, index - THREAD_PARAMETERS + FORK_CAPTURES);
    if (ir_calls(call, "__kmpc_parallel_"))
      return capture_in(LLVMGetOperand(call, PARALLEL_CAPTURE_ARRAY), index - THREAD_PARAMETERS);
  }
  return direct;
}

static bool is_variable(LLVMValueRef address) {
  return LLVMIsAAllocaInst(LLVMIsAAddrSpaceCastInst(address) ? LLVMGetOperand(address, 0)
                                                             : address);
}

LLVMValueRef scan_buffer_of(LLVMValueRef element) {
  enum { MOST_STEPS = 16 }; // a recursive function leads round in a circle
  if (!LLVMIsAGetElementPtrInst(element) || LLVMGetNumOperands(element) != 2) return NULL;
  LLVMValueRef value = LLVMGetOperand(element, 0);
  for (int step = 0; value && step < MOST_STEPS; step++) {
    if (LLVMIsAAddrSpaceCastInst(value))
      value = LLVMGetOperand(value, 0);
    else if (LLVMIsALoadInst(value) && is_variable(LLVMGetOperand(value, 0)))
      value = only_value_stored_at(LLVMGetOperand(value, 0));
    else if (LLVMIsAArgument(value))
      value = argument_for(value);
    else
      break;
  }
  return LLVMIsAAllocaInst(value);
}

static bool uses_any(LLVMValueRef instruction, const Table *values) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (table_get(values, LLVMGetOperand(instruction, (unsigned)i))) return true;
  return false;
}

// A complex number is copied in two parts, of which the first has the address of the whole.
static bool follow_copy(FinalCopy *copy, Table *derived) {
  table_set(derived, copy->element, true);
  for (LLVMValueRef next = copy->element; (next = LLVMGetNextInstruction(next));) {
    if (!uses_any(next, derived)) continue;
    table_set(derived, next, true);
    if (LLVMIsALoadInst(next) || LLVMIsACastInst(next) || LLVMIsAGetElementPtrInst(next)) continue;
    if (!LLVMIsAStoreInst(next) && !LLVMIsAMemCpyInst(next)) return false;
    if (!copy->original) copy->original = LLVMGetOperand(next, LLVMIsAStoreInst(next) ? 1 : 0);
    copy->last_write = next;
  }
  return copy->original;
}

bool scan_find_final_copy(LLVMValueRef buffer, FinalCopy *copy) {
  *copy = (FinalCopy){buffer};
  EACH_INSTRUCTION (element, ir_function_of(buffer))
    if (scan_buffer_of(element) == buffer) copy->element = element;
  if (!copy->element) return false;
  Table *derived = table_new();
  bool is_plain = follow_copy(copy, derived);
  table_free(derived);
  return is_plain;
}
