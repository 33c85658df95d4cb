// Maps a component of fixed size in its place. If a lower bound of the component is not 1, flang
// makes a descriptor for it on the stack, and then maps that as though it lay in the parent.
//
//   %data = omp.map.info var_ptr(%temporary) var_ptr_ptr(...) tofrom bounds(%b)
//   %descriptor = omp.map.info var_ptr(%temporary) always, to
// becomes
//   %data = omp.map.info var_ptr(%component) tofrom bounds(%b)
//   %descriptor = omp.map.info var_ptr(%component) storage bounds(%b)
//
// The second item stays, since the parent and the construct refer to their items by position.
#include "flang/build.h"
#include "flang/items.h"

static bool is_fixed_component(MlirValue descriptor) {
  return !mlirValueIsNull(descriptor) && fir_is(fir_definition(descriptor), "hlfir.designate") &&
         fir_type_is(fir_type_inside(fir_type_of(descriptor)), "array");
}

// An update's items must each have a direction.
static bool is_updated(MlirOperation item) {
  EACH_USE (use, mlirOperationGetResult(item, 0))
    if (fir_is(mlirOpOperandGetOwner(use), "omp.target_update")) return true;
  return false;
}

static void map_in_place(MlirOperation data, MlirValue descriptor) {
  MlirOperation other = item_descriptor(data);
  const char *array = fir_type_inside(fir_type_of(descriptor));
  build_before(data);
  MlirValue address =
      build("fir.box_addr", string_format("!fir.ref<%s>", array), OPERANDS(descriptor), "");
  fir_set_group(data, ITEM_POINTER, NO_OPERANDS);
  fir_set_group(other, ITEM_BOUNDS, fir_group(data, ITEM_BOUNDS));
  if (is_updated(other))
    fir_set_attribute(other, "map_type", fir_attribute(data, "map_type"));
  else
    item_set_map_type(other, "storage");

  const MlirOperation both[] = {data, other};
  for (size_t i = 0; i < 2; i++) {
    mlirOperationSetOperand(both[i], ITEM_VARIABLE, address);
    fir_set_attribute(both[i], "var_type", array);
  }
}

void repair_fixed_components(MlirOperation module) {
  const Operations items = fir_find(module, "omp.map.info");
  FOR_EACH (item, &items) {
    if (item_is_described(*item) && is_fixed_component(item_own_descriptor(*item)))
      map_in_place(*item, item_own_descriptor(*item));
  }
}
