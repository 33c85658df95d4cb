// Takes the place of this folder's other files in a build that lacks AMD's headers.
#include "backend/backend.h"

static bool claims(const Image *image) { return image->kind == IMAGE_AMD; }

static Error *refuse(void) {
  return error_advise(error_new(ERROR_UNAVAILABLE, "Ferry was built without AMD's HSA headers"),
                      "install ROCm or set ROCM_PATH, and build Ferry again");
}

// With no libraries it has no devices, so nothing else is called.
const Backend hsa_backend = {
    .name = "hsa", .vendor = "AMD GPU", .claims = claims, .open_libraries = refuse};
