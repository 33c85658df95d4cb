// The constants with which flang describes derived types, whose own types are those of its module
// __fortran_type_info.
#pragma once

#include "base/text.h"
#include "passes/ir.h"

#define TYPE_INFO_PREFIX "_QM__fortran_type_infoT"

// Whether `type` is the struct of that module whose name starts with `name`, or an array of it.
static inline bool is_type_info(LLVMTypeRef type, const char *name) {
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) type = LLVMGetElementType(type);
  const char *own = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
  return own && text_starts_with(own, TYPE_INFO_PREFIX) &&
         text_starts_with(own + sizeof TYPE_INFO_PREFIX - 1, name);
}

// Whether it is the table at which the descriptors of one of the program's types point.
static inline bool is_type_table(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) &&
         is_type_info(LLVMGlobalGetValueType(value), "derivedtype") &&
         !text_starts_with(ir_name(value), "_QM__fortran_type_info");
}

static inline LLVMValueRef behind_constant_casts(LLVMValueRef constant) {
  while (LLVMIsAConstantExpr(constant)) constant = LLVMGetOperand(constant, 0);
  return constant;
}
