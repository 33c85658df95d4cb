// Finds the device's table of a type where a descriptor may point at the host's, as one that was
// mapped does. The tables are paired as vtables are: see indirect/list_vtables.c.
//
//   icmp eq (ptrtoint %type), (ptrtoint @_QMshapesEXdtXbox)       SELECT TYPE
//   getelementptr %derivedtype, ptr %type, ...                    the call of a bound procedure
//   call @__ferry_device_type(ptr %type)                          device/library/fortran
//   ->   each uses (__ferry_device_vtable %type)
#include "passes/fortran_library/type_tables.h"
#include "passes/indirect/translation.h"
#include "passes/pipeline.h"

static LLVMValueRef on_device(LLVMValueRef user, LLVMValueRef type) {
  return translation_unless_known(user, type, translation_of_vtable(user, type));
}

static void translate_operand(LLVMValueRef user, unsigned place) {
  LLVMValueRef type = LLVMGetOperand(user, place);
  if (!LLVMIsAConstant(type)) LLVMSetOperand(user, place, on_device(user, type));
}

static void translate_comparison(LLVMValueRef comparison) {
  for (unsigned side = 0; side < 2; side++) {
    LLVMValueRef other = LLVMGetOperand(comparison, 1 - side);
    if (!is_type_table(behind_constant_casts(LLVMGetOperand(comparison, side)))) continue;
    LLVMIsAPtrToIntInst(other) ? translate_operand(other, 0)
                               : translate_operand(comparison, 1 - side);
  }
}

void pass_device_types(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (at, function) {
      if (LLVMIsAICmpInst(at))
        translate_comparison(at);
      else if (LLVMIsAGetElementPtrInst(at) &&
               is_type_info(LLVMGetGEPSourceElementType(at), "derivedtype"))
        translate_operand(at, 0);
      else if (ir_calls(at, "__ferry_device_type"))
        ir_replace(at, on_device(at, LLVMGetOperand(at, 0)));
    }
  translation_declare_pure(module);
}
