// An image's kernels and what they need, as far as the image itself tells.
#pragma once

#include "image/image.h"

typedef VECTOR(KernelNeeds) KernelList;

MUST_USE Error *kernels_list(const Image *image, KernelList *kernels);
