#include "flang/repairs.h"

#include "flang/fir.h"
#include "flang/maps/attachments.h"

enum { HOST = 1, DEVICES = 2, EARLY = 4 };

static void run(MlirOperation module, unsigned when) {
  fir_use_module(module);
  unsigned side = fir_attribute_has(module, "omp.is_target_device", "true") ? DEVICES : HOST;
  if (HAS_ATTACHMENTS) attachments_fold(module);
#define REPAIR(name, sides)                                                                        \
  if (((sides) & side) && ((sides) & EARLY) == when) repair_##name(module);
#include "flang/repairs.def"
  if (HAS_ATTACHMENTS) attachments_unfold(module);
}

void repairs_run_early(MlirOperation module) { run(module, EARLY); }
void repairs_run(MlirOperation module) { run(module, 0); }
