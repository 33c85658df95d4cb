#include "flang/items.h"

bool item_is_described(MlirOperation item) { return fir_group(item, ITEM_POINTER).count; }

static bool is_descriptor_of(MlirOperation other, MlirOperation data) {
  return fir_is(other, "omp.map.info") && !item_is_described(other) &&
         mlirValueEqual(mlirOperationGetOperand(other, 0), mlirOperationGetOperand(data, 0));
}

// The two have the same variable, and flang writes the descriptor's item after the data's.
MlirOperation item_descriptor(MlirOperation item) {
  for (MlirOperation at = item; !mlirOperationIsNull(at); at = mlirOperationGetNextInBlock(at))
    if (is_descriptor_of(at, item)) return at;
  return item;
}
