// The part of a recipe for CUDA and HIP sources. Each does nothing if there are none.
#pragma once

#include "cli/recipe.h"

// The CPU device runs no grids, so a machine with no GPU builds these for a simulator.
MUST_USE Error *recipe_cuda_replace_cpu(Recipe *recipe);
MUST_USE Error *recipe_cuda_check(const Recipe *recipe);

void recipe_cuda_add_scan_flags(const Recipe *recipe, Words *flags);
void recipe_cuda_add_compile_flags(const Recipe *recipe, Words *flags);
