#include "flang/concurrent/reduce_carriers.h"

#include "base/text.h"
#include "flang/build.h"
#include "flang/concurrent/loops.h"
#include "wire/fortran_section.h"

#include <string.h>

// The storage of its index comes first in the fir.do_concurrent round it.
static const char *index_of(MlirOperation loop) {
  return fir_attribute(mlirBlockGetFirstOperation(mlirOperationGetBlock(loop)), "bindc_name");
}

static bool is_carrier(MlirOperation loop) {
  return text_starts_with(index_of(loop), FORTRAN_CARRIER_PREFIX);
}

// The name of its index ends with that of its loop's first index, which no loop within can have.
static bool is_carrier_of(MlirOperation carrier, MlirOperation loop) {
  return strcmp(index_of(carrier), string_format(FORTRAN_CARRIER_PREFIX "%s", index_of(loop))) == 0;
}

static void reduce(MlirOperation loop, MlirOperation body, MlirValue variable) {
  MlirOperation outer = fir_definition(variable);
  if (!fir_is(outer, "hlfir.declare") || fir_is_inside(outer, loop))
    fir_refuse(loop, error_advise(error_new(ERROR_INVALID, "flang cannot reduce an array in a DO "
                                                           "CONCURRENT that has branches"),
                                  "move the branches to a pure procedure, and call that"));
  MlirValue own = mlirBlockAddArgument(fir_body(loop), mlirValueGetType(variable),
                                       mlirOperationGetLocation(loop));
  build_before(body);
  MlirOperation inner = build_clone(outer, OPERANDS(own));
  fir_set_group(inner, DECLARED_SCOPE, NO_OPERANDS);
  fir_remove_attribute(inner, "dummy_arg_no");
  fir_redirect_inside(outer, inner, body);
  fir_add_to_group(loop, LOOP_REDUCED, variable);
}

void carriers_give_reductions(MlirOperation loop, MlirOperation body) {
  static const char *const attributes[] = {"reduce_byref", "reduce_syms", "reduce_attrs"};
  const Operations inner = fir_find(body, "fir.do_concurrent.loop");
  FOR_EACH (carrier, &inner) {
    if (!is_carrier_of(*carrier, loop)) continue;
    const Operands variables = fir_group(*carrier, LOOP_REDUCED);
    FOR_EACH (variable, &variables) reduce(loop, body, *variable);
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
      fir_set_attribute(loop, attributes[i], fir_attribute(*carrier, attributes[i]));
  }
}

void carriers_remove(MlirOperation module) {
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  FOR_EACH (loop, &loops) {
    if (is_carrier(*loop)) mlirOperationDestroy(mlirOperationGetParentOperation(*loop));
  }
}
