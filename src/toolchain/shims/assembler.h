// The shims for NVIDIA's ptxas and nvlink.
//
// Clang always assembles that code as one relocatable part among others, and ptxas then cannot know
// how many teams will fit on a multiprocessor, so it spends registers freely. After link-time
// optimization there is usually no other part. Assembled as a whole program, kernels take up to a
// third fewer registers, and the functions that a kernel calls keep to its thread_limit. Only the
// linker sees all the parts, so `ptxas` just leaves a note in place of its output, and `nvlink`
// runs the real ptxas and then the real nvlink. Bitcode passes through, to gpu_linker.h.
#pragma once

#include "command/words.h"

// These return the exit status.
int shim_ptxas(char **arguments);
int shim_nvlink(char **arguments);
// For clang 19, whose wrapper round nvlink would refuse both a note and a whole program. Takes the
// wrapper's command line.
int shim_nvlink_wrapper(const Words *wrapper);
