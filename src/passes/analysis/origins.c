#include "passes/analysis/origins.h"

static LLVMOpcode opcode_of(LLVMValueRef value) {
  if (LLVMIsAConstantExpr(value)) return LLVMGetConstOpcode(value);
  return LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : 0;
}

// At -O0 each pointer lives in a variable. Adds what is stored in it, unless it has other uses.
static bool add_stored_values(LLVMValueRef address, Values *values) {
  EACH_USE (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address)
      values_add(values, LLVMGetOperand(user, 0));
    else if (LLVMIsAAddrSpaceCastInst(user) ? !add_stored_values(user, values)
                                            : !LLVMIsALoadInst(user))
      return false;
  }
  return true;
}

static bool see_through_load(LLVMValueRef load, Values *sources) {
  LLVMValueRef variable = LLVMGetOperand(load, 0);
  if (LLVMIsAAddrSpaceCastInst(variable)) variable = LLVMGetOperand(variable, 0);
  size_t before = sources->count;
  if (LLVMIsAAllocaInst(variable) && LLVMGetAllocatedType(variable) == LLVMTypeOf(load) &&
      add_stored_values(variable, sources))
    return true;
  sources->count = before;
  return false;
}

// Adds the pointers that `pointer` is made from. Returns false if it is an origin itself.
static bool add_sources(LLVMValueRef pointer, Values *sources) {
  switch (opcode_of(pointer)) {
  case LLVMGetElementPtr:
  case LLVMAddrSpaceCast:
  case LLVMFreeze: values_add(sources, LLVMGetOperand(pointer, 0)); return true;
  case LLVMSelect:
  case LLVMPHI:
    for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++)
      values_add(sources, LLVMGetOperand(pointer, i));
    return true;
  case LLVMLoad: return see_through_load(pointer, sources);
  default: return LLVMIsAConstantPointerNull(pointer) || LLVMIsUndef(pointer);
  }
}

Origins origins_of(LLVMModuleRef module, LLVMValueRef pointer) {
  Origins origins = {0};
  Table *seen = table_new();
  Values pending = {0};
  bool is_exact = true;
  for (values_add(&pending, pointer); pending.count;) {
    pointer = pending.items[--pending.count];
    if (table_get(seen, pointer)) continue;
    table_set(seen, pointer, true);
    if (opcode_of(pointer) == LLVMGetElementPtr)
      is_exact &= ir_add_constant_offset(module, pointer, &origins.offset);
    if (!add_sources(pointer, &pending)) values_add(&origins.objects, pointer);
    is_exact &= pending.count <= 1;
  }
  if (!is_exact) origins.offset = UNKNOWN_OFFSET;
  table_free(seen);
  VECTOR_FREE(&pending);
  return origins;
}
