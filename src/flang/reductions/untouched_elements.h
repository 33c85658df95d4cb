// Keeps a reduction away from the elements of the original that its clause does not name.
#pragma once

#include "flang/fir.h"

// `recipe` is the omp.declare_reduction of an array.
void recipe_skip_untouched(MlirOperation recipe);
