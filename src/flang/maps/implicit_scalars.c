// Puts right two kinds of scalar that are in no clause. One that does not fit in a kernel's
// argument is firstprivate too, but flang maps it, so a kernel would use a copy that is already on
// the device. With `defaultmap(to)` it is the other way round, and a wide one is cut short.
//
//   map_clauses(implicit, to) capture(ByRef)    ->   map_clauses(implicit, priv, to) capture(ByRef)
//   map_clauses(implicit, to) capture(ByCopy)   ->   map_clauses(implicit, to) capture(ByRef)
#include "flang/kernels/entries.h"

static bool is_scalar_sent_implicitly(MlirOperation item) {
  return item_has(item, "implicit") && item_has(item, "to") && !item_has(item, "from") &&
         !item_is_described(item) &&
         fir_type_is_scalar(fir_type_inside(fir_type_of(item_variable(item))));
}

static void repair_entry(MlirOperation module, MlirOperation target, Entry entry) {
  if (entry_is_copied(entry)) {
    fir_set_attribute(entry.item, "map_capture_type", "#omp<variable_capture_kind(ByRef)>");
  } else if (!entry_is_declare_target(module, entry)) {
    item_set_map_type(entry.item, "priv|to|implicit");
    // Only a construct that waits is sure to have read the host's value.
    fir_remove_attribute(target, "nowait");
  }
}

void repair_implicit_scalars(MlirOperation module) {
  const Operations targets = fir_find(module, "omp.target");
  FOR_EACH (target, &targets) {
    for (size_t place = 0; place < fir_group(*target, TARGET_MAPS).count; place++) {
      const Entry entry = entry_at(*target, place);
      if (is_scalar_sent_implicitly(entry.item)) repair_entry(module, *target, entry);
    }
  }
}
