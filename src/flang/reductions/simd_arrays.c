// Has the `simd` of a `do simd` reduce an array into its thread's copy. flang does that only for a
// scalar. An array gets a descriptor for each of the two, and all threads then add to the original
// at once.
//
//   omp.wsloop reduction(%a -> %own) { omp.simd reduction(%also_a -> %lanes) }
// becomes
//   omp.wsloop reduction(%a -> %own) { omp.simd reduction(%own -> %lanes) }
#include "flang/reductions/clause.h"

// Both have the directive's clauses, and so the same items in the same order.
void repair_simd_arrays(MlirOperation module) {
  const Operations simds = fir_find(module, "omp.simd");
  FOR_EACH (simd, &simds) {
    MlirOperation loop = mlirOperationGetParentOperation(*simd);
    size_t count = reduction_variables(*simd).count;
    if (!fir_is(loop, "omp.wsloop") || reduction_variables(loop).count != count) continue;
    for (size_t place = 0; place < count; place++)
      reduction_set_variable((Reduction){*simd, place},
                             reduction_copy_in((Reduction){loop, place}, loop));
  }
}
