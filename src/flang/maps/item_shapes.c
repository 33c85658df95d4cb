// For --check, tells the runtime the bounds of each array in a clause, so that a finding can give
// an element's subscripts. Debug information has only the way to a descriptor, which may be gone by
// then.
//
//   omp.map.info var_ptr(%a) bounds(start_idx(%lower))
// is preceded by
//   fir.call @__ferry_fortran_note_shape(%descriptor of %a, [%lower], "a")
#include "flang/build.h"
#include "flang/items.h"
#include "wire/fortran_section.h"

static void note_shape(MlirOperation item) {
  const Operands bounds = fir_group(item, ITEM_BOUNDS);
  if (!bounds.count) return;
  Operands lower_bounds = {0};
  FOR_EACH (range, &bounds) {
    const Operands start = fir_group(fir_definition(*range), BOUNDS_START);
    if (!start.count) return;
    fir_require(VECTOR_PUSH(&lower_bounds, start.items[0]));
  }
  build_before(item);
  MlirValue descriptor = item_build_descriptor(item);
  if (mlirValueIsNull(descriptor)) return;
  build_call("__ferry_fortran_note_shape", NULL,
             OPERANDS(descriptor, build_indices(0, lower_bounds),
                      build_string(fir_attribute(item, "name"))));
}

void repair_item_shapes(MlirOperation module) {
  if (!getenv(FORTRAN_CHECKS_VARIABLE)) return;
  const MappedItems items = items_mapped_in(module);
  FOR_EACH (mapped, &items) note_shape(mapped->item);
}
