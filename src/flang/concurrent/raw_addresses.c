// Lets a DO CONCURRENT that becomes a kernel use both results of an array's declaration, as
// `w(i, j)` and `w(:, j)` do. If the first is used first, flang gives the kernel only that one.
//
//   fir.do_concurrent.loop { hlfir.designate %w#0; fir.box_dims %w#1 }
// becomes
//   fir.do_concurrent.loop { hlfir.designate %w#0; fir.box_dims %w#0 }
#include "flang/build.h"
#include "wire/fortran_section.h"

static bool is_used_in(MlirValue value, MlirOperation loop) {
  EACH_USE (use, value)
    if (fir_is_inside(mlirOpOperandGetOwner(use), loop)) return true;
  return false;
}

static void use_first_result(MlirOperation user, intptr_t operand, MlirOperation loop) {
  MlirValue raw = mlirOperationGetOperand(user, operand);
  MlirOperation declaration = fir_definition(raw);
  if (!fir_is(declaration, "hlfir.declare") || !mlirOpResultGetResultNumber(raw) ||
      fir_is_inside(declaration, loop))
    return;
  MlirValue first = mlirOperationGetResult(declaration, 0);
  if (!is_used_in(first, loop)) return;
  build_before(user);
  if (mlirTypeEqual(mlirValueGetType(first), mlirValueGetType(raw)) ||
      fir_is(user, "fir.is_present"))
    mlirOperationSetOperand(user, operand, first);
  else if (fir_type_is_descriptor(fir_type_of(first)))
    mlirOperationSetOperand(user, operand,
                            build("fir.box_addr", fir_type_of(raw), OPERANDS(first), ""));
}

void repair_raw_addresses(MlirOperation module) {
  if (!getenv(FORTRAN_CONCURRENT_VARIABLE)) return;
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  FOR_EACH (loop, &loops) {
    const Operations users = fir_find(*loop, NULL);
    FOR_EACH (user, &users)
      for (intptr_t i = 0; i < mlirOperationGetNumOperands(*user); i++)
        use_first_result(*user, i, *loop);
  }
}
