// Keeps the lower bounds in the copy that `teams`, `single` or `sections` makes of an array with a
// descriptor: one of assumed shape, or a private one. flang gives the copy only the extents.
//
//   %dims:3 = fir.box_dims %outer
//   hlfir.declare %copy(fir.shape %dims#1) -> hlfir.declare %copy(fir.shape_shift %dims#0, %dims#1)
//
// This is done as flang makes the declaration. Afterwards the 1 that it took for LBOUND, for `a(:)`
// and for an array expression could not be told from a 1 of the program's.
#include "flang/build.h"
#include "flang/repairs.h"

#include <string.h>

enum { DECLARE_SHAPE = 1 };

static MlirOperation source_of(MlirOperation operation, intptr_t operand) {
  return fir_definition(mlirOperationGetOperand(operation, operand));
}

// An associate name may also have the name and the extents of another array.
static bool declares_new_variable(MlirOperation declaration) {
  MlirOperation storage = source_of(declaration, 0);
  if (fir_is(storage, "fir.embox")) storage = source_of(storage, 0);
  return fir_is(storage, "fir.alloca");
}

// A descriptor that is declared as a value and with no shape has lower bounds of 1.
static bool describes_shifted_original(MlirOperation dimension, MlirOperation copy) {
  if (!fir_is(dimension, "fir.box_dims")) return false;
  MlirOperation original = source_of(dimension, 0);
  bool is_loaded = fir_is(original, "fir.load");
  if (is_loaded) original = source_of(original, 0);
  return fir_is(original, "hlfir.declare") &&
         (is_loaded || fir_group(original, DECLARE_SHAPE).count) &&
         strcmp(fir_attribute(original, "uniq_name"), fir_attribute(copy, "uniq_name")) == 0;
}

// Only a descriptor can hold lower bounds.
static void give_descriptor(MlirValue variable) {
  const char *type = fir_type_of(variable);
  if (fir_type_is(type, "ref"))
    mlirValueSetType(variable, fir_type(string_format("!fir.box<%s>", fir_type_inside(type))));
}

void repairs_keep_copied_bounds(MlirOperation copy) {
  if (!fir_is(copy, "hlfir.declare") || !fir_group(copy, DECLARE_SHAPE).count) return;
  MlirOperation shape = source_of(copy, DECLARE_SHAPE);
  if (!fir_is(shape, "fir.shape") || !declares_new_variable(copy)) return;
  fir_use_module(copy);
  Operands bounds = {0};
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(shape); i++) {
    MlirOperation dimension = source_of(shape, i);
    if (!describes_shifted_original(dimension, copy)) return;
    fir_require(VECTOR_PUSH(&bounds, mlirOperationGetResult(dimension, 0)));
    fir_require(VECTOR_PUSH(&bounds, mlirOperationGetOperand(shape, i)));
  }
  build_before(copy);
  const char *type = string_format("!fir.shapeshift<%zu>", bounds.count / 2);
  mlirOperationSetOperand(copy, DECLARE_SHAPE, build("fir.shape_shift", type, bounds, ""));
  give_descriptor(mlirOperationGetResult(copy, 0));
}
