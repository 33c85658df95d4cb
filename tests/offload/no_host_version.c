// With -fopenmp-offload-mandatory, a region that no device runs is never skipped in silence.
// REQUIRES: cpu
// RUN: %cc -fPIC -shared %S/Inputs/plain_part.c -o %t.so
// RUN: %cc -O2 -Wall -Wextra -Werror -fopenmp-offload-mandatory -c %s -o %t.o
// RUN: %cc %t.o %t.so -o %t && %t
// RUN: not --crash env OMP_TARGET_OFFLOAD=disabled %t off 2>&1 | grep 'OMP_TARGET_OFFLOAD disables'
#include "check.h"

int plain_part(int device);

static void run_on(int device) {
  int value = 0;
#pragma omp target device(device) map(tofrom : value)
  value = 1;
  CHECK_EQUAL(value, 1);
}

static void absent_device(void) { run_on(99); }
static void the_host(void) { run_on(omp_get_initial_device()); }

int main(int argc, char **argv) {
  CHECK_ABORTS(absent_device, "no_host_version.c:13|left it no host version|no device 99");
  CHECK_ABORTS(the_host, "no_host_version.c:13|its device is the host");
  CHECK(plain_part(omp_get_initial_device())); // a library built without the option
  run_on(0);
  return verdict();
}
