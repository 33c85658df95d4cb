// Has each thread run all of a `loop bind(thread)` that stands directly in a parallel region. flang
// takes the two for `parallel loop`, and shares the iterations out. A loop of one round parts them.
//
//   omp.parallel { omp.loop bind(thread) { ... } }
// becomes
//   omp.parallel { fir.do_loop 1 to 1 { omp.loop bind(thread) { ... } } }
#include "flang/build.h"

void repair_thread_loops(MlirOperation module) {
  const Operations loops = fir_find(module, "omp.loop");
  FOR_EACH (loop, &loops) {
    MlirOperation region = mlirOperationGetParentOperation(*loop);
    if (!fir_is(region, "omp.parallel") || !fir_attribute_has(*loop, "bind_kind", "thread") ||
        fir_place(region).line == fir_place(*loop).line)
      continue;
    build_before(*loop);
    MlirValue one = build_constant(1, "index");
    mlirOperationMoveBefore(*loop, mlirBlockGetTerminator(build_loop(one, one, one)));
  }
}
