// Starts a MIN or MAX reduction of INTEGER(16) from the right end of its range. flang cuts the
// starting value to 64 bits, so that the maximum of negative numbers is 0.
//
//   omp.declare_reduction @max_i128 init { arith.constant 0 : i128 ...
// becomes
//   omp.declare_reduction @max_i128 init { arith.constant -2**127 : i128 ...
#include "base/text.h"
#include "flang/fir.h"

#include <string.h>

#define LEAST "-170141183460469231731687303715884105728 : i128"
#define GREATEST "170141183460469231731687303715884105727 : i128"

// The start is the only constant of that type. The program's own reductions have other names.
static void set_start(MlirOperation reduction, const char *start) {
  const Operations constants = fir_find(reduction, "arith.constant");
  FOR_EACH (constant, &constants) {
    if (!strcmp(fir_type_of(mlirOperationGetResult(*constant, 0)), "i128"))
      fir_set_attribute(*constant, "value", start);
  }
}

void repair_wide_extremes(MlirOperation module) {
  const Operations reductions = fir_find(module, "omp.declare_reduction");
  FOR_EACH (reduction, &reductions) {
    const char *name = fir_attribute(*reduction, "sym_name");
    if (!text_ends_with(name, "i128")) continue;
    if (text_starts_with(name, "max_")) set_start(*reduction, LEAST);
    if (text_starts_with(name, "min_")) set_start(*reduction, GREATEST);
  }
}
