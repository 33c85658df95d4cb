// Makes the counter of a plain DO loop private to the `teams` or `teams loop` construct round it.
// flang does that only for `parallel`, so all the threads of a `teams loop` would share one.
//
//   omp.teams { omp.loop { omp.loop_nest { fir.do_loop { fir.store %k to %j ...
// becomes
//   omp.teams { omp.loop { omp.loop_nest { %own = fir.alloca; fir.do_loop { fir.store %k to %own
#include "flang/build.h"

// The program's own assignments are hlfir.assign. Only a loop stores straight into a variable.
static MlirOperation counter_set_by(MlirOperation store) {
  MlirValue address = mlirOperationGetOperand(store, 1);
  MlirOperation variable = fir_definition(address);
  bool is_integer = *fir_type_inside(fir_type_of(address)) == 'i';
  return is_integer && fir_is(variable, "hlfir.declare") ? variable : (MlirOperation){0};
}

static void replace_inside(MlirOperation construct, MlirValue old, MlirValue own) {
  const Operations inside = fir_find(construct, NULL);
  FOR_EACH (user, &inside) {
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(*user); i++)
      if (mlirValueEqual(mlirOperationGetOperand(*user, i), old))
        mlirOperationSetOperand(*user, i, own);
  }
}

static void privatize_counters(MlirOperation construct) {
  const Operations stores = fir_find(construct, "fir.store");
  FOR_EACH (store, &stores) {
    MlirOperation counter = counter_set_by(*store);
    if (mlirOperationIsNull(counter) || fir_is_inside(counter, construct)) continue;
    build_before(mlirBlockGetFirstOperation(fir_body(construct)));
    MlirValue own =
        build_variable(fir_type_inside(fir_type_of(mlirOperationGetResult(counter, 0))));
    for (intptr_t i = 0; i < mlirOperationGetNumResults(counter); i++)
      replace_inside(construct, mlirOperationGetResult(counter, i), own);
  }
}

void repair_loop_counters(MlirOperation module) {
  const Operations loops = fir_find(module, "omp.loop"), leagues = fir_find(module, "omp.teams");
  FOR_EACH (loop, &loops) {
    if (fir_is(mlirOperationGetParentOperation(*loop), "omp.teams"))
      privatize_counters(mlirBlockGetFirstOperation(fir_body(*loop)));
  }
  FOR_EACH (teams, &leagues) privatize_counters(*teams);
}
