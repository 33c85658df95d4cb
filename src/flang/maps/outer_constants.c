// Lets a combined target construct use a PARAMETER array. flang's region names the procedure's own
// declaration of it, which a kernel cannot see, and flang then refuses its own code. The constant
// is in every device's image too, so the region gets a declaration of its own.
//
//   %w = hlfir.declare (fir.address_of @weights)
//   omp.target { ... hlfir.designate %w ... }
// becomes
//   omp.target { %own = hlfir.declare (fir.address_of @weights); ... hlfir.designate %own ... }
#include "flang/build.h"

static bool is_parameter(MlirOperation operation) {
  return fir_is(operation, "hlfir.declare") &&
         fir_attribute_has(operation, "fortran_attrs", "parameter");
}

static void repair_region(MlirOperation target) {
  const Operations users = fir_find(target, NULL);
  FOR_EACH (user, &users) {
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(*user); i++) {
      MlirOperation origin = fir_definition(mlirOperationGetOperand(*user, i));
      if (!is_parameter(origin) || fir_is_inside(origin, target)) continue;
      build_before(mlirBlockGetFirstOperation(fir_body(target)));
      fir_redirect_inside(origin, build_clone_with_operands(origin), target);
    }
  }
}

void repair_outer_constants(MlirOperation module) {
  const Operations targets = fir_find(module, "omp.target");
  FOR_EACH (target, &targets) repair_region(*target);
}
