#include "passes/cpu/traits.h"

LLVMValueRef traits_called_value(LLVMValueRef value) {
  return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value) ? LLVMGetCalledValue(value) : NULL;
}

static bool holds(LLVMValueRef function, bool (*matches)(LLVMValueRef)) {
  EACH_INSTRUCTION (instruction, function)
    if (matches(instruction)) return true;
  return false;
}

static void add_users(Values *pending, LLVMValueRef function, TraitReach reach) {
  EACH_USE (use, function) {
    LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use));
    if (user && (reach == THROUGH_ADDRESSES || traits_called_value(user) == function))
      values_add(pending, ir_function_of(user));
  }
}

Table *traits_find(LLVMModuleRef module, bool (*matches)(LLVMValueRef instruction),
                   TraitReach reach) {
  Table *found = table_new();
  Values pending = {0};
  EACH_FUNCTION (function, module)
    if (holds(function, matches)) values_add(&pending, function);
  while (pending.count) {
    LLVMValueRef function = pending.items[--pending.count];
    if (table_get(found, function)) continue;
    table_set(found, function, true);
    add_users(&pending, function, reach);
  }
  VECTOR_FREE(&pending);
  return found;
}
