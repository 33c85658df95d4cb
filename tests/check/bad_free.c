// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void threads(void) {
  int device = omp_get_default_device();
  void *block = omp_target_alloc(64, device);
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 4; i++) {
    // CHECK: error[bad-free]: {{.*}}.c:[[@LINE+3]]: omp_target_free is given a block that has been freed already
    // CHECK-NEXT: allocated at {{.*}}.c:[[@LINE-4]]
    // CHECK-NEXT: freed at {{.*}}.c:[[@LINE+1]]
    if (!fixed || i == 0) omp_target_free(block, device);
  }
}

static void structs(void) {
  int device = omp_get_default_device();
  Particle *p = omp_target_alloc(sizeof *p, device);
  // CHECK: error[bad-free]: {{.*}}.c:[[@LINE+1]]: omp_target_free is given a pointer to byte 16 of a block
  omp_target_free(fixed ? NULL : p->speed, device);
  // CHECK: error[bad-free]: {{.*}}.c:[[@LINE+1]]: omp_target_free is given a block of device 0, and the number 1
  omp_target_free(fixed ? NULL : p, 1);
  // CHECK: error[bad-free]: {{.*}}.c:[[@LINE+1]]: the host's allocator is given the block from omp_target_alloc
  free(fixed ? NULL : p);
  omp_target_free(p, device);
}

static void mappers(void) {
  int device = omp_get_default_device();
  Vector v = {N, ones(N)};
#pragma omp target data map(mapper(deep), to : v)
  {
    // CHECK: error[bad-free]: {{.*}}.c:[[@LINE+2]]: omp_target_free is given the device's copy of 'v.values[0:v.length]'
    // CHECK: fix: end the mapping with `target exit data` instead
    if (!fixed) omp_target_free(omp_get_mapped_ptr(v.values, device), device);
  }
  free(v.values);
}

// The host's address, where the block that is associated with a part of it was meant.
static void partial_updates(void) {
  int device = omp_get_default_device();
  double *a = ones(N), *block = omp_target_alloc(10 * sizeof *a, device);
  omp_target_associate_ptr(a + 10, block, 10 * sizeof *a, 0, device);
#pragma omp target update to(a[12 : 4])
  omp_target_disassociate_ptr(a + 10, device);
  // CHECK: error[bad-free]: {{.*}}.c:[[@LINE+1]]: omp_target_free is given 0x{{.*}}, which omp_target_alloc did not return
  if (!fixed) omp_target_free(a, device);
  omp_target_free(block, device);
  free(a);
}

// CHECK: the check found 6 errors.
CASES(threads, structs, mappers, partial_updates)
