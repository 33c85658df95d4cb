#include "passes/cpu/hints.h"

enum { HINT_FIELD, FLAGS_FIELD, IDENT_FIELDS = 5 };

static LLVMValueRef ident_of(LLVMValueRef call) {
  LLVMValueRef global = LLVMIsAGlobalVariable(LLVMGetOperand(call, 0));
  LLVMValueRef ident = global ? LLVMIsAConstantStruct(LLVMGetInitializer(global)) : NULL;
  return ident && LLVMGetNumOperands(ident) == IDENT_FIELDS ? ident : NULL;
}

static uint64_t field_of(LLVMValueRef call, unsigned field) {
  LLVMValueRef ident = ident_of(call);
  return ident ? LLVMConstIntGetZExtValue(LLVMGetOperand(ident, field)) : 0;
}

CpuHint hints_of(LLVMValueRef call) { return (CpuHint)field_of(call, HINT_FIELD); }
uint64_t hints_flags_of(LLVMValueRef call) { return field_of(call, FLAGS_FIELD); }

void hints_give(LLVMValueRef call, CpuHint hint) {
  LLVMValueRef ident = ident_of(call), fields[IDENT_FIELDS];
  if (!ident) return;
  for (unsigned i = 0; i < IDENT_FIELDS; i++) fields[i] = LLVMGetOperand(ident, i);
  fields[HINT_FIELD] = ir_int32(hint);
  LLVMValueRef copy =
      LLVMAddGlobal(LLVMGetGlobalParent(ir_function_of(call)), LLVMTypeOf(ident), "hinted");
  LLVMSetInitializer(copy, LLVMConstNamedStruct(LLVMTypeOf(ident), fields, IDENT_FIELDS));
  LLVMSetGlobalConstant(copy, true);
  LLVMSetLinkage(copy, LLVMPrivateLinkage);
  LLVMSetUnnamedAddress(copy, LLVMGlobalUnnamedAddr);
  LLVMSetOperand(call, 0, copy);
}
