// Makes a type's entry null for a bound procedure that is not `declare target`, so that a call of
// it can end the kernel with a message.
//
//   @_QMshapesEXsXbox = [{ i8 9, ..., c_funptr undef }]   ->   [{ i8 9, ..., c_funptr
//   zeroinitializer }]
//
// For one of another file only the link can tell, so the entry refers to it weakly.
#include "passes/fortran_library/fortran_bridge.h"
#include "passes/fortran_library/type_tables.h"
#include "passes/pipeline.h"

#define BINDING_ATTRIBUTE "ferry-binding"

static void weaken_unless_called(LLVMValueRef procedure) {
  if (!LLVMIsAFunction(procedure) || !LLVMIsDeclaration(procedure)) return;
  EACH_USE (use, procedure)
    if (LLVMIsAInstruction(LLVMGetUser(use))) return;
  LLVMSetLinkage(procedure, LLVMExternalWeakLinkage);
  LLVMSetVisibility(procedure, LLVMHiddenVisibility);
  ir_set_string_attribute(procedure, BINDING_ATTRIBUTE, "");
}

static LLVMValueRef with_zeros(LLVMValueRef constant) {
  weaken_unless_called(behind_constant_casts(constant));
  if (LLVMIsUndef(constant)) return LLVMConstNull(LLVMTypeOf(constant));
  if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant)) return constant;
  for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(constant); i < count; i++)
    constant = with_element(constant, i, with_zeros(LLVMGetAggregateElement(constant, i)));
  return constant;
}

void pass_absent_procedures(LLVMModuleRef module) {
  EACH_GLOBAL (table, module) {
    LLVMTypeRef type = LLVMGlobalGetValueType(table);
    if (!LLVMIsDeclaration(table) &&
        (is_type_info(type, "binding") || is_type_info(type, "specialbinding")))
      LLVMSetInitializer(table, with_zeros(LLVMGetInitializer(table)));
  }
}

// A GPU's linker knows no weak references.
void pass_unresolved_procedures(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (LLVMGetLinkage(function) == LLVMExternalWeakLinkage &&
        ir_string_attribute(function, BINDING_ATTRIBUTE))
      ir_replace_function(function, LLVMConstNull(LLVMTypeOf(function)));
}
