// Ferry stands in for NVIDIA's ptxas and nvlink when clang links device code.
//
// Clang always assembles that code as one relocatable part among others, and ptxas then cannot know
// how many teams will fit on a multiprocessor, so it spends registers freely. After link-time
// optimization there is usually no other part. Assembled as a whole program, kernels take up to a
// third fewer registers, and the functions that a kernel calls keep to its thread_limit. Only the
// linker sees all the parts, so `ptxas` just leaves a note in place of its output, and `nvlink`
// runs the real ptxas and then the real nvlink.
#pragma once

#include "cli/words.h"

// Both find the real tools as toolkit_find does, and return the exit status.
int stand_in_for_ptxas(char **arguments);
int stand_in_for_nvlink(char **arguments);
// For clang 19, whose wrapper round nvlink would refuse both a note and a whole program. Takes the
// wrapper's command line.
int stand_in_for_nvlink_wrapper(const Words *wrapper);
