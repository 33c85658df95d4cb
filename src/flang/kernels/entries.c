#include "flang/kernels/entries.h"

intptr_t entry_argument_place(MlirOperation target, size_t place) {
  return (intptr_t)(fir_group(target, TARGET_HAS_ADDRESSES).count +
                    fir_group(target, TARGET_HOST_VALUES).count +
                    fir_group(target, TARGET_IN_REDUCTIONS).count + place);
}

Entry entry_at(MlirOperation target, size_t place) {
  return (Entry){fir_definition(fir_group(target, TARGET_MAPS).items[place]), place,
                 mlirBlockGetArgument(fir_body(target), entry_argument_place(target, place))};
}

Entry entry_of(MlirOperation target, MlirValue item) {
  const Operands items = fir_group(target, TARGET_MAPS);
  size_t place = 0;
  while (!mlirValueEqual(items.items[place], item)) place++;
  return entry_at(target, place);
}

bool entry_is_copied(Entry entry) {
  return fir_attribute_has(entry.item, "map_capture_type", "ByCopy");
}

bool entry_is_declare_target(MlirOperation module, Entry entry) {
  MlirOperation global = fir_global_of(module, item_variable(entry.item));
  return !mlirOperationIsNull(global) && *fir_attribute(global, "omp.declare_target");
}

MlirValue entry_set(MlirOperation target, size_t place, MlirValue item) {
  Operands items = fir_group(target, TARGET_MAPS);
  if (place == items.count) {
    fir_add_to_group(target, TARGET_MAPS, item);
    return mlirBlockInsertArgument(fir_body(target), entry_argument_place(target, place),
                                   mlirValueGetType(item), mlirOperationGetLocation(target));
  }
  items.items[place] = item;
  fir_set_group(target, TARGET_MAPS, items);
  MlirValue argument = mlirBlockGetArgument(fir_body(target), entry_argument_place(target, place));
  mlirValueSetType(argument, mlirValueGetType(item));
  return argument;
}
