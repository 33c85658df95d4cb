// How flang describes an array.
#pragma once

#include "device/primitives.h"

typedef struct {
  int64_t lower_bound, extent, stride; // the last in bytes
} Dimension;

// ISO_Fortran_binding.h's CFI_cdesc_t, as flang defines it.
typedef struct {
  char *base;
  size_t element_size;
  int32_t version;
  uint8_t rank;
  int8_t type;
  uint8_t attribute, extra;
  Dimension dimensions[];
} Descriptor;

static inline size_t element_count(const Descriptor *array) {
  size_t count = 1;
  for (int d = 0; d < array->rank; d++)
    count *= array->dimensions[d].extent > 0 ? (size_t)array->dimensions[d].extent : 0;
  return count;
}

// In array element order. A scalar is its own every element.
static inline char *element_at(const Descriptor *array, size_t index) {
  char *element = array->base;
  for (int d = 0; d < array->rank; d++) {
    const Dimension *dimension = &array->dimensions[d];
    element += (int64_t)(index % (size_t)dimension->extent) * dimension->stride;
    index /= (size_t)dimension->extent;
  }
  return element;
}
