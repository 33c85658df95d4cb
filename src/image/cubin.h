// What NVIDIA's assembler records about each kernel of a cubin.
#pragma once

#include "image/image.h"

// From the start of the kernel's first parameter to the end of its last; 0 if it has none.
size_t cubin_parameter_size(const Image *image, const char *kernel);
