// Lets a DO CONCURRENT that becomes a kernel make a descriptor of a whole array, as for an
// assumed-shape argument. That takes the array's shape, which flang cannot pass to a kernel. It can
// pass the extents and bounds.
//
//   %shape = fir.shape %n
//   fir.do_concurrent.loop { fir.embox %w(%shape) }
// becomes
//   fir.do_concurrent.loop { %own = fir.shape %n; fir.embox %w(%own) }
#include "flang/build.h"
#include "wire/fortran_section.h"

static bool is_shape(MlirOperation operation) {
  return fir_is(operation, "fir.shape") || fir_is(operation, "fir.shape_shift") ||
         fir_is(operation, "fir.shift");
}

static void copy_shapes(MlirOperation user, MlirOperation loop) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(user); i++) {
    MlirOperation origin = fir_definition(mlirOperationGetOperand(user, i));
    if (!is_shape(origin) || fir_is_inside(origin, loop)) continue;
    build_before(user);
    mlirOperationSetOperand(user, i, mlirOperationGetResult(build_clone(origin, NO_OPERANDS), 0));
  }
}

void repair_outer_shapes(MlirOperation module) {
  if (!getenv(FORTRAN_CONCURRENT_VARIABLE)) return;
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  FOR_EACH (loop, &loops) {
    const Operations users = fir_find(*loop, NULL);
    FOR_EACH (user, &users) copy_shapes(*user, *loop);
  }
}
