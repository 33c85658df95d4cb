// Keeps an array's lower bounds in a private copy of a private copy. flang gives the one on
// `single` or `sections` only the extents of the outer one's descriptor.
//
//   %dims:3 = fir.box_dims (fir.load %outer)
//   hlfir.declare %copy(fir.shape %dims#1)   ->   hlfir.declare %copy(fir.shift %dims#0)
#include "flang/build.h"

#include <string.h>

static MlirOperation source_of(MlirOperation operation, intptr_t operand) {
  return fir_definition(mlirOperationGetOperand(operation, operand));
}

static bool describes_original(MlirOperation dimension, MlirOperation copy) {
  if (!fir_is(dimension, "fir.box_dims") || !fir_is(source_of(dimension, 0), "fir.load"))
    return false;
  MlirOperation original = source_of(source_of(dimension, 0), 0);
  return fir_is(original, "hlfir.declare") &&
         strcmp(fir_attribute(original, "uniq_name"), fir_attribute(copy, "uniq_name")) == 0;
}

static void shift(MlirOperation copy) {
  if (mlirOperationGetNumOperands(copy) < 2 || !fir_is(source_of(copy, 0), "fir.embox")) return;
  MlirOperation shape = source_of(copy, 1);
  if (!fir_is(shape, "fir.shape")) return;
  Operands lower_bounds = {0};
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(shape); i++) {
    MlirOperation dimension = source_of(shape, i);
    if (!describes_original(dimension, copy)) return;
    fir_require(VECTOR_PUSH(&lower_bounds, mlirOperationGetResult(dimension, 0)));
  }
  build_before(copy);
  mlirOperationSetOperand(
      copy, 1,
      build("fir.shift", fir_format("!fir.shift<%zu>", lower_bounds.count), lower_bounds, ""));
}

void repair_copied_bounds(MlirOperation module) {
  const Operations declarations = fir_find(module, "hlfir.declare");
  FOR_EACH (declaration, &declarations) shift(*declaration);
}
