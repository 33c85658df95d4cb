// A GPU's power function takes an exponent of 32 bits. With another, flang stops for AMD, and the
// exponent would be cut short for NVIDIA.
//
//   math.fpowi %x, %n : f64, i64   ->   fir.call @_FortranAFPow8k(%x, %n)
//   math.fpowi %x, %n : f64, i16   ->   math.fpowi %x, (fir.convert %n) : f64, i32
#include "flang/build.h"

#include <string.h>

static void repair(MlirOperation power) {
  MlirValue base = mlirOperationGetOperand(power, 0), exponent = mlirOperationGetOperand(power, 1);
  const char *real = fir_type_of(base), *integer = fir_type_of(exponent);
  const char *kind = strcmp(real, "f32") == 0 ? "4" : strcmp(real, "f64") == 0 ? "8" : NULL;
  build_before(power);
  if (strcmp(integer, "i8") == 0 || strcmp(integer, "i16") == 0) {
    mlirOperationSetOperand(power, 1, build_convert(exponent, "i32"));
  } else if (kind && strcmp(integer, "i64") == 0) {
    MlirValue result =
        build_call(string_format("_FortranAFPow%sk", kind), real, OPERANDS(base, exponent));
    mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(power, 0), result);
    mlirOperationDestroy(power);
  }
}

void repair_integer_powers(MlirOperation module) {
  Operations powers = fir_find(module, "math.fpowi");
  FOR_EACH (power, &powers) repair(*power);
}
