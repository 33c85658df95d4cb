#include <omp.h>

int in_c(void) {
  int value = 0;
#pragma omp target map(from : value)
  value = omp_is_initial_device() ? 0 : 40;
  return value;
}
