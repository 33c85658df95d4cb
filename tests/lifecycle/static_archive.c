// Links from two static archives alone: one holds main, the other (-DLIB) a kernel and a device
// global. Right: the devices are found, the kernel runs on one and sees the updated global; exit 0.
// RUN: rm -f %t.*.a && %cc -O2 -c %s -o %t.main.o && %cc -O2 -DLIB -c %s -o %t.lib.o
// RUN: ar rc %t.main.a %t.main.o && ar rc %t.lib.a %t.lib.o
// RUN: %cc %t.main.a %t.lib.a -o %t && %run %t
#include <omp.h>
#include <stdio.h>
#ifdef LIB
#pragma omp declare target
int scale = 1;
#pragma omp end declare target
int scaled(int by, int value) {
  int result = -1;
  scale = by;
#pragma omp target update to(scale)
#pragma omp target map(from : result)
  result = omp_is_initial_device() ? -1 : scale * value;
  return result;
}
#else
int scaled(int by, int value);
int main(void) {
  int devices = omp_get_num_devices();
  fprintf(stderr, "%d devices\n", devices);
  int got = scaled(6, 7);
  fprintf(stderr, "got %d, want 42\n", got);
  return devices < 1 || got != 42;
}
#endif
