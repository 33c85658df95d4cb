// Keeps a `target data` region on one device. With no device clause, flang's code asks for the
// default at the region's start and again at its end, and the region may have changed it.
//
//   omp.target_data map_entries(%a) { ... }
// becomes
//   %device = fir.call @omp_get_default_device()
//   omp.target_data device(%device) map_entries(%a) { ... }
#include "flang/build.h"
#include "flang/items.h"

void repair_data_device(MlirOperation module) {
  const Operations regions = fir_find(module, "omp.target_data");
  FOR_EACH (region, &regions) {
    if (fir_group(*region, DATA_DEVICE).count) continue;
    build_before(*region);
    fir_add_to_group(*region, DATA_DEVICE,
                     build_call("omp_get_default_device", "i32", NO_OPERANDS));
  }
}
