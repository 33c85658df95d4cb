// NVIDIA's CUDA toolkit, whose assembler and linker clang needs to build for an NVIDIA GPU.
#pragma once

#include "base/error.h"

typedef struct {
  const char *folder;
  unsigned version; // 12040 for 12.4
} Toolkit;

// In `folder` if that is not NULL; else by CUDA_HOME, CUDA_PATH, the PATH and the usual places.
MUST_USE Error *toolkit_find(const char *folder, Toolkit *toolkit);
// Whether it can build for `arch`, such as "sm_90".
MUST_USE Error *toolkit_check(const Toolkit *toolkit, const char *arch);
