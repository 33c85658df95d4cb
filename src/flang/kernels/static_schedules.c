// Tells builder/loops.c which loops must give each thread one run of iterations. It sees no
// difference between schedule(static) and no clause, and on a GPU single iterations in turn are
// many times faster. So `auto` stands for a static schedule that the program could notice.
//
//   omp.wsloop schedule(static) { fir.call @omp_get_thread_num ... }   ->   schedule(auto)
//   omp.wsloop schedule(auto)                                          ->   schedule(static)
#include "flang/fir.h"

#include <string.h>

enum { LOOP_CHUNK = 6 };

static bool has_firstprivate(MlirOperation construct) {
  return strstr(fir_attribute(construct, "private_syms"), "_firstprivate_");
}

static bool only_loop_has(MlirOperation region, MlirOperation loop, const char *name) {
  return fir_find(region, name).count == fir_find(loop, name).count;
}

// An iteration can tell its thread by asking, by a private value from before the loop, or by what
// the same thread did in another loop.
static bool may_be_noticed(MlirOperation loop) {
  MlirOperation region = fir_enclosing(loop, "omp.parallel");
  if (mlirOperationIsNull(region) || has_firstprivate(region) || has_firstprivate(loop))
    return true;
  MlirOperation outer = mlirOperationGetParentOperation(loop);
  return (!mlirOperationEqual(outer, region) && !fir_is(outer, "omp.distribute")) ||
         has_firstprivate(outer) || fir_find(region, "fir.call").count ||
         fir_find(region, "fir.dispatch").count || fir_find(region, "omp.wsloop").count > 1 ||
         !only_loop_has(region, loop, "hlfir.assign");
}

void repair_static_schedules(MlirOperation module) {
  const Operations loops = fir_find(module, "omp.wsloop");
  FOR_EACH (loop, &loops) {
    if (fir_attribute_has(*loop, "schedule_kind", "auto"))
      fir_set_attribute(*loop, "schedule_kind", "#omp<schedulekind static>");
    else if (fir_attribute_has(*loop, "schedule_kind", "static") &&
             !fir_group(*loop, LOOP_CHUNK).count && may_be_noticed(*loop))
      fir_set_attribute(*loop, "schedule_kind", "#omp<schedulekind auto>");
  }
}
