// On the CPU device a kernel reaches the device's version of what another library declares target.
// REQUIRES: cpu
// RUN: %cc -O2 -DLIBRARY -fPIC -shared %s -o %t.so
// RUN: %cc -O2 %s %t.so -o %t && %run %t
#include "check.h"

#pragma omp declare target
int scaled(int value);
#pragma omp end declare target
void set_scale_on_device(int value);

#ifdef LIBRARY
#pragma omp declare target
static int scale = 1;
int scaled(int value) { return scale * value; }
#pragma omp end declare target

void set_scale_on_device(int value) {
#pragma omp target
  scale = value;
}
#else
int main(void) {
  int result = 0;
  set_scale_on_device(7);
#pragma omp target map(from : result)
  result = scaled(6);
  CHECK_EQUAL(result, 42);
  CHECK_EQUAL(scaled(6), 6);
  return verdict();
}
#endif
