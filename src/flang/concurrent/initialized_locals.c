// Carries out LOCAL_INIT, which flang cannot do for a DO CONCURRENT that becomes a kernel.
//
//   fir.do_concurrent.loop (%i) local(@t_firstprivate %t -> %inner) { ... %inner ... }
// becomes
//   fir.do_concurrent.loop (%i) { %own = a copy of %t; ... %own ... }
#include "flang/concurrent/loops.h"

#include <string.h>

void repair_initialized_locals(MlirOperation module) {
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  FOR_EACH (loop, &loops) {
    if (strstr(fir_attribute(*loop, "local_syms"), "_firstprivate_") &&
        concurrent_has_plain_locals(*loop))
      concurrent_copy_locals(*loop);
  }
}
