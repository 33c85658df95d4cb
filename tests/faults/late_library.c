// A routine may be first to meet a new library, and survive running out of memory while it is
// loaded. The kernels that were there before must still be found afterwards.
// REQUIRES: cpu
// RUN: %cc -O1 -fPIC -shared %S/../lifecycle/Inputs/dlopen_lib.c -o %t.so
// RUN: %cc -O1 %s -o %t
// RUN: %S/Inputs/fail-in-turn FAIL_ALLOCATION LD_PRELOAD=%build/tests/doubles/failing_allocator.so %t %t.so
#include "check.h"

#include <dlfcn.h>

int main(int argc, char **argv) {
  if (verdict()) return 0; // the device did not start, and Ferry has warned of that
  CHECK(dlopen(argv[1], RTLD_NOW));
  omp_target_free(omp_target_alloc(1, 0), 0);
  return verdict();
}
