// Makes the `present` modifier ask only for an array's data. flang asks for the descriptor too, but
// a procedure has its own descriptor for an argument that its caller has mapped.
//
//   omp.map.info var_ptr(%descriptor) map_clauses(present, to) members(%data)
// becomes
//   omp.map.info var_ptr(%descriptor) map_clauses(to) members(%data)
#include "flang/items.h"

void repair_present_data(MlirOperation module) {
  const Operations items = fir_find(module, "omp.map.info");
  FOR_EACH (item, &items) {
    if (item_is_described(*item)) item_remove_word(item_descriptor(*item), "present");
  }
}
