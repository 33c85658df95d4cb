// What NVIDIA's assembler records about each kernel of a cubin.
#pragma once

#include "image/image.h"

// Fills the empty list, in the order of their declaration.
MUST_USE Error *cubin_list_parameters(const Image *image, const char *kernel,
                                      Parameters *parameters);
// Returns whether `function`, one of the image's symbols, is a kernel.
bool cubin_read_needs(const Image *image, const ElfSymbol *function, KernelNeeds *needs);
// Whether recursion or an indirect call leaves the size of some kernel's stack unknown.
bool cubin_has_open_ended_stack(const Image *image);
// Of any one function, in bytes.
size_t cubin_largest_frame(const Image *image);
bool cubin_calls_malloc(const Image *image);
