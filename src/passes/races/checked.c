#include "passes/races/checked.h"

#include "wire/fortran_section.h"
#include "wire/race_marks.h"

// flang has no option that gives its functions an attribute.
bool is_checked(LLVMModuleRef module) {
  if (ir_is_from(module, "flang")) return getenv(FORTRAN_CHECKS_VARIABLE);
  EACH_FUNCTION (function, module)
    if (ir_string_attribute(function, CHECK_ATTRIBUTE)) return true;
  return false;
}

void hide_from_sanitizer(LLVMValueRef access) {
  LLVMSetMetadata(access, ir_metadata_kind("nosanitize"),
                  LLVMMetadataAsValue(ir_context(), LLVMMDNodeInContext2(ir_context(), NULL, 0)));
}

bool is_hidden_from_sanitizer(LLVMValueRef access) {
  return LLVMGetMetadata(access, ir_metadata_kind("nosanitize"));
}

bool is_passed_on(LLVMValueRef address) {
  EACH_USE (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) ? is_passed_on(user)
        : LLVMIsAStoreInst(user)       ? LLVMGetOperand(user, 0) == address
                                       : !LLVMIsALoadInst(user) && !ir_calls(user, "llvm."))
      return true;
  }
  return false;
}
