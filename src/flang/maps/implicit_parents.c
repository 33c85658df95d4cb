// Maps the whole of a derived type that is in no clause. If the kernel names an allocatable
// component, flang adds that as a member, and then maps nothing else of the variable.
//
//   omp.map.info var_ptr(%g) map_clauses(implicit, tofrom) members(%q) {partial_map = true}
// becomes
//   omp.map.info var_ptr(%g) map_clauses(implicit, tofrom) members(%q)
#include "base/text.h"
#include "flang/items.h"

static bool has_added_member(MlirOperation item) {
  const Operands members = fir_group(item, ITEM_MEMBERS);
  FOR_EACH (member, &members) {
    if (text_ends_with(fir_attribute(fir_definition(*member), "name"), ".implicit_map"))
      return true;
  }
  return false;
}

void repair_implicit_parents(MlirOperation module) {
  const Operations items = fir_find(module, "omp.map.info");
  FOR_EACH (item, &items) {
    if (item_has(*item, "implicit") && has_added_member(*item))
      fir_set_attribute(*item, "partial_map", "false");
  }
}
