// An image's kernels and what they need, as far as the image itself tells.
#pragma once

#include "image/image.h"

typedef struct {
  const char *name;   // the image's
  unsigned registers; // of each thread; 0 if that is not known
  uint64_t shared_size, stack_size;
} KernelNeeds;

typedef VECTOR(KernelNeeds) KernelList;

MUST_USE Error *kernels_list(const Image *image, KernelList *kernels);
