// Makes the omp.declare_reduction for a section of an array, from the one for the whole array.
#pragma once

#include "flang/fir.h"

// Whether `whole` is one of flang's for an array.
bool recipe_is_for_array(MlirOperation whole);
// Adds the recipe for descriptors of the array type `section`, and returns its name. A private copy
// has the original's bounds, and lies at the start of an array of the type `storage`.
const char *recipe_add_for_section(MlirOperation whole, const char *section, const char *storage);
