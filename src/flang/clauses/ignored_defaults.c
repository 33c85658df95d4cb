// Refuses `default(private)` and `default(firstprivate)` where flang would drop the clause, and let
// the threads share the variables. That is on some directives that combine `parallel` with others.
#include "flang/fir.h"
#include "flang/sharing.h"

void repair_ignored_defaults(MlirOperation module) {
  const Operations regions = fir_find(module, "omp.parallel");
  FOR_EACH (region, &regions) {
    if (!sharing_has_ignored_default(fir_place(*region).line)) continue;
    fir_refuse(*region, error_advise(error_new(ERROR_INVALID, "flang ignores the `default` clause "
                                                              "of this combined directive"),
                                     "name the variables in `private` or `firstprivate`"));
  }
}
