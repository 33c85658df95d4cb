// ROCm's device libraries: the bitcode from which code for an AMD GPU gets its libm.
#pragma once

#include "command/words.h"

typedef struct {
  const char *bitcode; // their folder; NULL if they are not used
} Rocm;

// By the compiler's own options among `arguments`; else by HIP_DEVICE_LIB_PATH, ROCM_PATH and the
// usual places. The error is ERROR_INVALID if an option named a place that does not have them.
MUST_USE Error *rocm_find(const Words *arguments, Rocm *rocm);
// Whether they have all that clang will look for. `target_id` is such as "gfx90a:xnack+".
bool rocm_serves(const Rocm *rocm, const char *target_id, unsigned code_object_version);
// The files that libm needs, each before those that it uses; none if `rocm` is not used.
Words rocm_libraries(const Rocm *rocm, const char *target_id);
