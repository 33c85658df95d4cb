#include "common.h"

// The exception needs the C++ library and its start-up files, which libtool names by itself.
int in_shared() try {
  int on_device = 0;
#pragma omp target map(on_device)
  on_device = !omp_is_initial_device();
  throw int{on_device};
} catch (int on_device) {
  return on_device;
}
