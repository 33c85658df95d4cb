// Refuses an array in a reduction that the program has declared. flang takes the declaration for
// one element as though it were for the array's descriptor, and writes invalid code.
#include "flang/fir.h"

#include <mlir-c/BuiltinAttributes.h>

static bool is_for_values(MlirOperation declaration) {
  return !fir_type_is(fir_attribute(declaration, "type"), "ref");
}

static void check_construct(MlirOperation module, MlirOperation construct) {
  const Operations declarations = fir_symbols_in(module, construct, "reduction_syms");
  MlirAttribute by_reference =
      mlirOperationGetAttributeByName(construct, mlirStringRefCreateFromCString("reduction_byref"));
  if (mlirAttributeIsNull(by_reference)) return;
  FOR_EACH (declaration, &declarations) {
    if (mlirDenseBoolArrayGetElement(by_reference, declaration - declarations.items) &&
        is_for_values(*declaration))
      fir_refuse(
          construct,
          error_advise(error_new(ERROR_INVALID, "flang cannot use a declared reduction on an "
                                                "array, an allocatable or a pointer"),
                       "use one of Fortran's operators, or reduce plain scalars"));
  }
}

void repair_declared_reductions(MlirOperation module) {
  const Operations all = fir_find(module, NULL);
  FOR_EACH (construct, &all) check_construct(module, *construct);
}
