// Has `target update` move a derived type's allocatable components, as `map` does. flang moves only
// the type's own bytes. Its mappers will not do, since they follow pointers too.
//
//   omp.map.info var_ptr(%grid) map_clauses(to)
// becomes
//   omp.map.info var_ptr(%grid) map_clauses(to, ompx_hold)
//
// See MAP_WITH_COMPONENTS in openmp/map/item.h.
#include "flang/items.h"

#include <string.h>

static bool may_have_components(MlirOperation item) {
  if (*fir_attribute(item, "mapper_id") || fir_attribute_has(item, "partial_map", "true"))
    return false;
  const char *element = item_element(item);
  return item_is_polymorphic(item) ||
         (fir_type_is(element, "type") && strstr(element, "!fir.heap<"));
}

void repair_updated_components(MlirOperation module) {
  const MappedItems items = items_mapped_in(module);
  FOR_EACH (mapped, &items) {
    if (fir_is(mapped->construct, "omp.target_update") && may_have_components(mapped->item))
      item_add_word(mapped->item, "ompx_hold");
  }
}
