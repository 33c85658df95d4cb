// Lets a kernel inside `target data use_device_addr(a)` use `a` as it is. flang maps it once more,
// and the runtime would copy from the device's address as though it were the host's. An item of no
// bytes that is not found keeps its address.
//
//   omp.target_data use_device_addr(%a -> %b) { omp.map.info var_ptr(%b, f64) bounds(...) ...
// becomes
//   omp.target_data use_device_addr(%a -> %b) { omp.map.info var_ptr(%b, !fir.array<0xi8>) ...
#include "flang/items.h"

#include <string.h>

// The arguments of `target data` are those of its use_device clauses. A c_ptr only holds such an
// address. An optional argument is the first choice of a select.
static bool is_device_address(MlirValue variable) {
  MlirOperation origin;
  while (fir_is(origin = fir_definition(variable), "hlfir.declare") || fir_is(origin, "fir.load") ||
         fir_is(origin, "fir.box_addr") || fir_is(origin, "fir.convert") ||
         fir_is(origin, "arith.select"))
    variable = mlirOperationGetOperand(origin, fir_is(origin, "arith.select") ? 1 : 0);
  return mlirValueIsABlockArgument(variable) && !strstr(fir_type_of(variable), "__builtin_c_ptr") &&
         fir_is(mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(variable)),
                "omp.target_data");
}

static void repair_item(MlirOperation item) {
  if (!item_has(item, "implicit") || fir_group(item, ITEM_MEMBERS).count ||
      fir_attribute_has(item, "map_capture_type", "ByCopy"))
    return;
  MlirValue variable = item_is_described(item) ? item_own_descriptor(item) : item_variable(item);
  if (mlirValueIsNull(variable) || !is_device_address(variable)) return;
  fir_set_group(item, ITEM_BOUNDS, NO_OPERANDS);
  fir_set_attribute(item, "var_type", "!fir.array<0xi8>");
}

void repair_known_addresses(MlirOperation module) {
  const Operations targets = fir_find(module, "omp.target");
  FOR_EACH (target, &targets) {
    if (mlirOperationIsNull(fir_enclosing(*target, "omp.target_data"))) continue;
    const Operands items = fir_group(*target, TARGET_MAPS);
    FOR_EACH (item, &items) repair_item(fir_definition(*item));
  }
}
