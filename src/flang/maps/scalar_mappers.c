// Gives a polymorphic scalar a mapper of its own. Its item has the size of its dynamic type, which
// the declared type's mapper would take for that of an array. passes/flang_host/extensions.c makes
// the copy map one element, and the rest as it is.
//
//   omp.map.info var_ptr(%shape : class) mapper(@figure_mapper)
// becomes
//   omp.declare_mapper @ferry.scalar.figure_mapper { the same as @figure_mapper }
//   omp.map.info var_ptr(%shape : class) mapper(@ferry.scalar.figure_mapper)
#include "flang/build.h"
#include "flang/items.h"
#include "wire/fortran_section.h"

static const char *name_of_copy(MlirOperation mapper) {
  return string_format(FORTRAN_SCALAR_MAPPER_PREFIX "%s", fir_attribute(mapper, "sym_name"));
}

// The copies are made last, so that their own items have been changed.
void repair_scalar_mappers(MlirOperation module) {
  const Operations mappers = fir_find(module, "omp.declare_mapper");
  const MappedItems items = items_with_components(module);
  Operations needed = {0};
  FOR_EACH (mapped, &items) {
    MlirOperation mapper = item_mapper(mapped->item, &mappers);
    if (mlirOperationIsNull(mapper) || !item_is_polymorphic_scalar(mapped->item)) continue;
    fir_set_attribute(mapped->item, "mapper_id", string_format("@\"%s\"", name_of_copy(mapper)));
    if (!operations_contain(&needed, mapper)) fir_require(VECTOR_PUSH(&needed, mapper));
  }
  FOR_EACH (mapper, &needed) {
    build_before(*mapper);
    fir_set_string(build_clone(*mapper, NO_OPERANDS), "sym_name", name_of_copy(*mapper));
  }
}
