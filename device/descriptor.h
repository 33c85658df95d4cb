// The elements of what flang describes. They are counted from 0 in array element order, and a
// scalar is its own every element.
#pragma once

#include "wire/fortran.h"

typedef FortranArray Descriptor;
typedef FortranDimension Dimension;

static inline size_t extent_of(const Descriptor *array, int d) {
  return array->dimensions[d].extent > 0 ? (size_t)array->dimensions[d].extent : 0;
}

static inline size_t element_count(const Descriptor *array) {
  size_t count = 1;
  for (int d = 0; d < array->rank; d++) count *= extent_of(array, d);
  return count;
}

// The last dimension needs no division, so a vector has none.
static inline char *element_at(const Descriptor *array, size_t index) {
  char *element = array->base;
  if (!array->rank) return element;
  const Dimension *dimension = array->dimensions;
  for (; dimension < &array->dimensions[array->rank - 1]; dimension++) {
    element += (int64_t)(index % (size_t)dimension->extent) * dimension->stride;
    index /= (size_t)dimension->extent;
  }
  return element + (int64_t)index * dimension->stride;
}
