// Maps a CHARACTER variable that is in no clause `tofrom`. OpenMP does not count it as a scalar,
// but flang does, and so what a kernel writes to it would be lost.
//
//   omp.map.info var_ptr(%c, !fir.char<1>) map_clauses(implicit) capture(ByCopy)
// becomes
//   omp.map.info var_ptr(%c, !fir.char<1>) map_clauses(implicit, tofrom) capture(ByRef)
#include "flang/items.h"

// A variable of unknown length also has a described item, which only brings that length.
static bool is_text_that_stays_behind(MlirOperation item) {
  if (!fir_type_is(fir_attribute(item, "var_type"), "char") || !item_has(item, "implicit"))
    return false;
  return fir_attribute_has(item, "map_capture_type", "ByCopy") ||
         (item_has(item, "to") && !item_is_described(item) && !fir_group(item, ITEM_BOUNDS).count);
}

static bool is_constant(MlirOperation item) {
  MlirOperation variable = fir_definition(item_variable(item));
  return fir_is(variable, "hlfir.declare") &&
         (fir_attribute_has(variable, "fortran_attrs", "intent_in") ||
          fir_attribute_has(variable, "fortran_attrs", "parameter"));
}

void repair_character_scalars(MlirOperation module) {
  const Operations items = fir_find(module, "omp.map.info");
  FOR_EACH (item, &items) {
    if (!is_text_that_stays_behind(*item)) continue;
    item_set_map_type(*item, is_constant(*item) ? "implicit|to" : "implicit|to|from");
    fir_set_attribute(*item, "map_capture_type", "#omp<variable_capture_kind(ByRef)>");
  }
}
