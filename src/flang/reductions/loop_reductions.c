// Lets `teams loop` reduce an array. flang hands the loop's reduction on to `teams`, but leaves the
// array's descriptor inside that construct, and then rejects its own code.
//
//   omp.teams { fir.store (fir.embox %a) to %d; omp.loop reduction(%d) { ... } }
// becomes
//   fir.store (fir.embox %a) to %d; omp.teams { omp.loop reduction(%d) { ... } }
#include "flang/fir.h"

enum { LOOP_REDUCTIONS = 1 };

static bool is_made_in(MlirValue value, MlirOperation teams) {
  MlirOperation maker = fir_definition(value);
  if (mlirOperationIsNull(maker))
    return mlirBlockEqual(mlirBlockArgumentGetOwner(value), fir_body(teams));
  return fir_is_inside(maker, teams);
}

static bool can_move_out(MlirOperation operation, MlirOperation teams) {
  if (!fir_is(operation, "fir.store") && !fir_is(operation, "fir.alloca") &&
      !fir_is(operation, "fir.embox") && !fir_is(operation, "fir.shape") &&
      !fir_is(operation, "fir.shape_shift") && !fir_is(operation, "arith.constant"))
    return false;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(operation); i++) {
    MlirValue operand = mlirOperationGetOperand(operation, i);
    if (is_made_in(operand, teams) && !can_move_out(fir_definition(operand), teams)) return false;
  }
  return true;
}

static void move_out(MlirOperation operation, MlirOperation teams) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(operation); i++) {
    MlirValue operand = mlirOperationGetOperand(operation, i);
    if (is_made_in(operand, teams)) move_out(fir_definition(operand), teams);
  }
  mlirOperationMoveBefore(operation, teams);
}

static void move_descriptor(MlirValue variable, MlirOperation teams) {
  if (!is_made_in(variable, teams) || !fir_is(fir_definition(variable), "fir.alloca")) return;
  EACH_USE (use, variable) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (can_move_out(user, teams)) move_out(user, teams);
  }
}

void repair_loop_reductions(MlirOperation module) {
  const Operations loops = fir_find(module, "omp.loop");
  FOR_EACH (loop, &loops) {
    MlirOperation teams = mlirOperationGetParentOperation(*loop);
    if (!fir_is(teams, "omp.teams")) continue;
    const Operands variables = fir_group(*loop, LOOP_REDUCTIONS);
    FOR_EACH (variable, &variables) move_descriptor(*variable, teams);
  }
}
