#include <factor.h>
#include <omp.h>
#include <stdio.h>

static inline int scaled_on_device(int value) {
#pragma omp target map(value)
  value = omp_is_initial_device() ? 0 : value * FACTOR + OFFSET;
  return value;
}
