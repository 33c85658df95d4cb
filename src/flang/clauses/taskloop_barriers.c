// Removes the barrier that flang puts after the private copies of a `taskloop` with `firstprivate`
// and `lastprivate`. The team's other threads do not come to it. Nor is it needed: each task copies
// from the pattern, which has the first values before any task runs.
//
//   omp.taskloop private(...) private_barrier   ->   omp.taskloop private(...)
#include "flang/fir.h"

void repair_taskloop_barriers(MlirOperation module) {
  const Operations loops = fir_find(module, TASKLOOP_CLAUSES);
  FOR_EACH (loop, &loops) fir_remove_attribute(*loop, "private_needs_barrier");
}
