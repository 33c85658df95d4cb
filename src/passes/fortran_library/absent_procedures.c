// Makes a type's entry null for a bound procedure that is not `declare target`, so that a call of
// it can end the kernel with a message.
//
//   @_QMshapesEXsXbox = [{ i8 9, ..., c_funptr undef }]   ->   [{ i8 9, ..., c_funptr
//   zeroinitializer }]
#include "passes/fortran_library/fortran_bridge.h"
#include "passes/fortran_library/type_tables.h"
#include "passes/pipeline.h"

static LLVMValueRef with_zeros(LLVMValueRef constant) {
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
