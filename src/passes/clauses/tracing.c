#include "passes/clauses/tracing.h"

#include <llvm-c/DebugInfo.h>

// The arguments of __kmpc_fork_call and __kmpc_fork_teams, and of a GPU's __kmpc_parallel_NN.
enum { FORK_FIRST_CAPTURE = 3, PARALLEL_BODY = 5, PARALLEL_CAPTURES = 7 };
enum { FIRST_CAPTURE_PARAMETER = 2 };

LLVMValueRef next_in_function(LLVMValueRef instruction) {
  if (LLVMGetNextInstruction(instruction)) return LLVMGetNextInstruction(instruction);
  LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef previous_in_function(LLVMValueRef instruction) {
  if (LLVMGetPreviousInstruction(instruction)) return LLVMGetPreviousInstruction(instruction);
  LLVMBasicBlockRef block = LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(instruction));
  return block ? LLVMGetLastInstruction(block) : NULL;
}

bool comes_before(LLVMValueRef first, LLVMValueRef second) {
  while ((first = next_in_function(first)))
    if (first == second) return true;
  return false;
}

LLVMValueRef only_user(LLVMValueRef value) {
  LLVMUseRef use = value ? LLVMGetFirstUse(value) : NULL;
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

bool has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
  return value && LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

LLVMValueRef without_space_cast(LLVMValueRef address) {
  while (LLVMIsAAddrSpaceCastInst(address)) address = LLVMGetOperand(address, 0);
  return address;
}

// The store that sets a variable which is otherwise only read, or NULL.
static LLVMValueRef only_store(LLVMValueRef address) {
  if (!LLVMIsAAllocaInst(without_space_cast(address))) return NULL;
  LLVMValueRef store = NULL;
  EACH_USE (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user) || ir_calls(user, "llvm.lifetime.")) continue;
    if (store || !LLVMIsAStoreInst(user) || LLVMGetOperand(user, 0) == address) return NULL;
    store = user;
  }
  return store;
}

// The array holds a pointer for each capture, into which a value has been cast.
static LLVMValueRef stored_capture(LLVMValueRef array, unsigned place) {
  EACH_USE (use, array) {
    LLVMValueRef slot = LLVMGetUser(use), store = only_user(slot);
    if (!LLVMIsAGetElementPtrInst(slot) || !has_opcode(store, LLVMStore)) continue;
    if (LLVMGetOperand(slot, LLVMGetNumOperands(slot) - 1) != ir_int64(place)) continue;
    LLVMValueRef capture = LLVMGetOperand(store, 0);
    return LLVMIsAIntToPtrInst(capture) ? LLVMGetOperand(capture, 0) : capture;
  }
  return NULL;
}

// With debug information, the function that the runtime starts only calls the one with the code.
LLVMValueRef captured_value(LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  if (LLVMGetLinkage(function) != LLVMInternalLinkage) return NULL;
  unsigned place = 0;
  while (LLVMGetParam(function, place) != parameter) place++;
  if (place < FIRST_CAPTURE_PARAMETER) return NULL;
  EACH_USE (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (ir_calls(call, "__kmpc_fork_"))
      return LLVMGetOperand(call, FORK_FIRST_CAPTURE + place - FIRST_CAPTURE_PARAMETER);
    if (ir_calls(call, "__kmpc_parallel_") && LLVMGetOperand(call, PARALLEL_BODY) == function)
      return stored_capture(LLVMGetOperand(call, PARALLEL_CAPTURES),
                            place - FIRST_CAPTURE_PARAMETER);
  }
  LLVMValueRef call = only_user(function);
  return call && ir_callee(call) == function ? LLVMGetOperand(call, place) : NULL;
}

LLVMValueRef source_of(LLVMValueRef value) {
  value = without_space_cast(value);
  LLVMValueRef store = LLVMIsALoadInst(value) ? only_store(LLVMGetOperand(value, 0)) : NULL;
  if (store && comes_before(store, value)) return source_of(LLVMGetOperand(store, 0));
  LLVMValueRef capture = LLVMIsAArgument(value) ? captured_value(value) : NULL;
  return capture ? source_of(capture) : value;
}

static bool is_stored_between(LLVMValueRef place, LLVMValueRef load) {
  for (LLVMValueRef at = load; at && at != place; at = previous_in_function(at))
    if (LLVMIsAStoreInst(at) && LLVMGetOperand(at, 1) == LLVMGetOperand(load, 0)) return true;
  return false;
}

static bool is_integer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind;
}

// A capture by value is stored with one width and loaded with another.
static LLVMValueRef compute_stored(LLVMValueRef load, LLVMValueRef place) {
  LLVMValueRef store = only_store(LLVMGetOperand(load, 0));
  LLVMValueRef value = store ? compute_earlier(LLVMGetOperand(store, 0), place) : NULL;
  if (!value || LLVMTypeOf(value) == LLVMTypeOf(load)) return value;
  if (!is_integer(value) || !is_integer(load)) return NULL;
  return LLVMBuildIntCast2(ir_before(place), value, LLVMTypeOf(load), /*IsSigned=*/false, "");
}

static LLVMValueRef clone_earlier(LLVMValueRef instruction, LLVMValueRef place) {
  int count = LLVMGetNumOperands(instruction);
  LLVMValueRef operands[count];
  for (int i = 0; i < count; i++) {
    operands[i] = compute_earlier(LLVMGetOperand(instruction, i), place);
    if (!operands[i]) return NULL;
  }
  LLVMValueRef clone = LLVMInstructionClone(instruction);
  for (int i = 0; i < count; i++) LLVMSetOperand(clone, i, operands[i]);
  LLVMInsertIntoBuilder(ir_before(place), clone);
  LLVMInstructionSetDebugLoc(clone, LLVMInstructionGetDebugLoc(place));
  return clone;
}

LLVMValueRef compute_earlier(LLVMValueRef value, LLVMValueRef place) {
  if (LLVMIsAConstant(value)) return value;
  if (LLVMIsAArgument(value)) {
    if (LLVMGetParamParent(value) == ir_function_of(place)) return value;
    LLVMValueRef capture = captured_value(value);
    return capture ? compute_earlier(capture, place) : NULL;
  }
  if (comes_before(value, place)) return value;
  if (LLVMIsALoadInst(value) && is_stored_between(place, value))
    return compute_stored(value, place);
  bool is_pure = LLVMIsALoadInst(value) || LLVMIsAGetElementPtrInst(value) ||
                 LLVMIsACastInst(value) || LLVMIsABinaryOperator(value) || LLVMIsACmpInst(value) ||
                 LLVMIsASelectInst(value);
  return is_pure ? clone_earlier(value, place) : NULL;
}
