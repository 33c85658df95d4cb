// Takes away a mapper that flang has made for a type with nothing to follow. With it an array is
// mapped one component of one element at a time, and only those of the declared type.
//
//   omp.declare_mapper @point_omp_default_mapper { omp.map.info (x), (y), each implicit }
//   omp.map.info var_ptr(%points) mapper(@point_omp_default_mapper)
// becomes
//   omp.map.info var_ptr(%points)
#include "flang/items.h"

#include <string.h>

// A component may have a mapper that the program has declared.
static bool is_idle(MlirOperation mapper, const Operations *mappers) {
  const char *type = fir_attribute(mapper, "type");
  if (strstr(type, "!fir.box<") || strstr(type, "!fir.class<")) return false;
  const Operations items = fir_find(mapper, "omp.map.info");
  FOR_EACH (item, &items) {
    MlirOperation inner = item_mapper(*item, mappers);
    if (!item_has(*item, "implicit") || (!mlirOperationIsNull(inner) && !is_idle(inner, mappers)))
      return false;
  }
  return true;
}

void repair_idle_mappers(MlirOperation module) {
  const Operations mappers = fir_find(module, "omp.declare_mapper");
  const Operations items = fir_find(module, "omp.map.info");
  FOR_EACH (item, &items) {
    MlirOperation mapper = item_mapper(*item, &mappers);
    if (!mlirOperationIsNull(mapper) && is_idle(mapper, &mappers)) item_remove_mapper(*item);
  }
}
