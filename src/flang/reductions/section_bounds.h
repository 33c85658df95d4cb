// Computes the bounds of a section in a `reduction` clause, which flang's lowering drops.
#pragma once

#include "flang/fir.h"

// Both are indices. An end that cannot be computed is the array's own.
typedef struct {
  MlirValue first, last;
  int64_t extent; // negative unless it is a constant
} SectionRange;

// Whether the directive at `construct` reduces less than the whole of the array `name`.
bool section_is_reduced(MlirOperation construct, const char *name, size_t rank);
// Whether each bound that it gives can be computed before `place`.
bool section_is_known(MlirOperation place, const char *name, size_t rank);
// Builds one dimension's before `place`, which is the construct or holds it. `array` is a
// descriptor.
SectionRange section_build_range(MlirOperation place, const char *name, MlirValue array,
                                 size_t dimension);
