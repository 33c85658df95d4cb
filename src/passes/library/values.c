#include "passes/library/values.h"

#include <string.h>

LLVMValueRef temporary_for(LLVMValueRef instruction, LLVMTypeRef type) {
  return ir_add_variable(ir_function_of(instruction), type);
}

void redirect_function(LLVMValueRef function, const char *name) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  char *kept_name = string_format("%s", name);
  ir_rename(function, "");
  LLVMValueRef heir = LLVMGetNamedFunction(module, kept_name);
  if (!heir) heir = LLVMAddFunction(module, kept_name, LLVMGlobalGetValueType(function));
  LLVMReplaceAllUsesWith(function, heir);
  LLVMDeleteFunction(function);
  free(kept_name);
}

bool may_approximate(LLVMValueRef instruction) {
  return LLVMIsAInstruction(instruction) && LLVMCanValueUseFastMathFlags(instruction) &&
         LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc;
}

bool may_always_approximate(LLVMValueRef function) {
  EACH_USE (use, function)
    if (!may_approximate(LLVMGetUser(use))) return false;
  return true;
}

bool is_atomic(LLVMValueRef instruction) {
  if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) return true;
  return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
         LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
}

LLVMTypeRef scalar_type(LLVMTypeRef type) {
  return is_of_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type;
}

static LLVMTypeRef type_of_element(LLVMTypeRef type) {
  if (!is_of_kind(type, LLVMStructTypeKind)) return scalar_type(type);
  LLVMTypeRef fields[] = {scalar_type(LLVMStructGetTypeAtIndex(type, 0)),
                          scalar_type(LLVMStructGetTypeAtIndex(type, 1))};
  return LLVMStructTypeInContext(ir_context(), fields, COUNT_OF(fields), false);
}

static LLVMValueRef with_element(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef element,
                                 unsigned lane) {
  if (!is_of_kind(LLVMTypeOf(whole), LLVMStructTypeKind))
    return LLVMBuildInsertElement(builder, whole, element, ir_int32(lane), "");
  for (unsigned field = 0; field < 2; field++) {
    LLVMValueRef vector = LLVMBuildExtractValue(builder, whole, field, "");
    vector =
        with_element(builder, vector, LLVMBuildExtractValue(builder, element, field, ""), lane);
    whole = LLVMBuildInsertValue(builder, whole, vector, field, "");
  }
  return whole;
}

static LLVMValueRef lower_lane(LLVMValueRef instruction, unsigned count, LowerScalar *lower,
                               unsigned lane) {
  LLVMValueRef operands[2] = {0};
  LLVMBuilderRef builder = ir_before(instruction);
  for (unsigned i = 0; i < count; i++) {
    operands[i] = LLVMGetOperand(instruction, i);
    if (is_of_kind(LLVMTypeOf(operands[i]), LLVMVectorTypeKind))
      operands[i] = LLVMBuildExtractElement(builder, operands[i], ir_int32(lane), "");
  }
  return lower(instruction, operands, type_of_element(LLVMTypeOf(instruction)));
}

void lower_each_element(LLVMValueRef instruction, unsigned count, LowerScalar *lower) {
  LLVMTypeRef first = LLVMTypeOf(LLVMGetOperand(instruction, 0));
  if (!is_of_kind(first, LLVMVectorTypeKind)) {
    ir_replace(instruction, lower_lane(instruction, count, lower, 0));
    return;
  }
  LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(instruction));
  for (unsigned lane = 0; lane < LLVMGetVectorSize(first); lane++) {
    LLVMValueRef element = lower_lane(instruction, count, lower, lane);
    whole = with_element(ir_before(instruction), whole, element, lane);
  }
  ir_replace(instruction, whole);
}
