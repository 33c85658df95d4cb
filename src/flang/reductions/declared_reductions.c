// Refuses an array in a reduction that the program has declared. flang takes the declaration for
// one element as though it were for the array's descriptor, and writes invalid code. Nor can
// a GPU's threads hand each other a value that owns memory.
#include "flang/fir.h"

#include <mlir-c/BuiltinAttributes.h>
#include <string.h>

static bool is_descriptor_address(const char *type) {
  return fir_type_is(type, "ref") && fir_type_is_descriptor(fir_type_inside(type));
}

// flang 23 reduces a derived type by its address.
static bool suits(MlirOperation declaration, MlirValue copy) {
  const char *type = fir_attribute(declaration, "type");
  return fir_type_is(type, "ref") &&
         is_descriptor_address(type) == is_descriptor_address(fir_type_of(copy));
}

static void refuse_allocatable_components(MlirOperation construct, MlirOperation declaration) {
  const char *type = fir_type_inside(fir_attribute(declaration, "type"));
  if (!fir_type_is(type, "type") || !strstr(type, "!fir.heap<") ||
      !fir_attribute_has(fir_enclosing(construct, "builtin.module"), "omp.is_gpu", "true"))
    return;
  fir_refuse(construct,
             error_advise(
                 error_new(ERROR_INVALID, "a GPU cannot reduce a type with allocatable components"),
                 "reduce an array of numbers for each component"));
}

static void check_construct(MlirOperation module, MlirOperation construct) {
  const Operations declarations = fir_symbols_in(module, construct, "reduction_syms");
  MlirAttribute by_reference =
      mlirOperationGetAttributeByName(construct, mlirStringRefCreateFromCString("reduction_byref"));
  if (mlirAttributeIsNull(by_reference)) return;
  // The copies are the block's last arguments.
  intptr_t first = mlirBlockGetNumArguments(fir_body(construct)) - (intptr_t)declarations.count;
  FOR_EACH (declaration, &declarations) {
    intptr_t place = declaration - declarations.items;
    if (!mlirDenseBoolArrayGetElement(by_reference, place)) continue;
    refuse_allocatable_components(construct, *declaration);
    if (!suits(*declaration, mlirBlockGetArgument(fir_body(construct), first + place)))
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
