// Maps nothing for an absent argument that has no descriptor. flang gives it its declared size.
//
//   omp.map.info var_ptr(%x) bounds(0 to %last)
// becomes
//   omp.map.info var_ptr(%x) bounds(0 to (%x is present ? %last : -1))
#include "flang/build.h"
#include "flang/items.h"

static bool is_plain_optional(MlirOperation item) {
  MlirOperation origin = fir_definition(item_variable(item));
  return fir_is(origin, "hlfir.declare") &&
         fir_attribute_has(origin, "fortran_attrs", "optional") &&
         fir_attribute_has(item, "map_capture_type", "ByRef") && !item_is_described(item) &&
         !fir_group(item, ITEM_MEMBERS).count;
}

void repair_absent_items(MlirOperation module) {
  const MappedItems items = items_mapped_in(module);
  FOR_EACH (mapped, &items) {
    if (!is_plain_optional(mapped->item)) continue;
    build_before(mapped->item);
    item_empty_unless(mapped->item, build_is_present(item_variable(mapped->item)));
  }
}
