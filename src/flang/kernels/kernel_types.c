// Corrects the type of a `target teams loop` whose iterations flang has given to the teams alone.
// It has called the kernel SPMD before it knew that, and the CPU device would start only one team.
//
//   omp.target kernel_type(spmd) { omp.teams { omp.distribute { omp.loop_nest ...
// becomes
//   omp.target kernel_type(generic) { omp.teams { omp.distribute { omp.loop_nest ...
#include "flang/fir.h"

void repair_kernel_types(MlirOperation module) {
  const Operations constructs = fir_find(module, "omp.distribute");
  FOR_EACH (distribute, &constructs) {
    MlirOperation target = fir_enclosing(*distribute, "omp.target");
    if (!mlirOperationIsNull(target) &&
        fir_is(mlirOperationGetParentOperation(*distribute), "omp.teams"))
      fir_set_attribute(target, "kernel_type", "#omp<kernel_type(generic)>");
  }
}
