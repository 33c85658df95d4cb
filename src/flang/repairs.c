#include "flang/repairs.h"

#include "flang/fir.h"

enum { HOST = 1, DEVICES = 2 };

void repairs_run(MlirOperation module) {
  fir_use_module(module);
  unsigned side = fir_attribute_has(module, "omp.is_target_device", "true") ? DEVICES : HOST;
#define REPAIR(name, sides)                                                                        \
  if ((sides) & side) repair_##name(module);
#include "flang/repairs.def"
}
