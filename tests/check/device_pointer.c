// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void threads(void) {
  int device = omp_get_default_device();
  int *block = omp_target_alloc(4 * sizeof *block, device);
  // CHECK: error[device-pointer]: {{.*}}.c:[[@LINE+6]]: the host writes byte {{[0-9]+}} of the block from omp_target_alloc in the memory of device 0
  // CHECK-NEXT: allocated at {{.*}}.c:[[@LINE-2]]
  // CHECK-NEXT: fix: do that in a target region
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 4; i++)
#pragma omp target is_device_ptr(block) if (fixed)
    block[i] = i;
  omp_target_free(block, device);
}

static void structs(void) {
  Particle p = {'p', 2}, *where = &p;
#pragma omp target data map(to : p)
  {
    if (!fixed) where = omp_get_mapped_ptr(&p, omp_get_default_device());
    // CHECK: error[device-pointer]: {{.*}}.c:[[@LINE+1]]: the host reads p.mass in the memory of device 0
    EXPECT(where->mass, 2);
  }
}

// A kernel stores one of its own pointers, and the mapper brings that back.
static void mappers(void) {
  Vector v = {N, ones(N)}, tail = {0};
#pragma omp target map(mapper(deep), to : v) map(from : tail)
  tail = (Vector){10, v.values + N - 10};
  if (fixed) tail.values = v.values + N - tail.length;
  // CHECK: error[device-pointer]: {{.*}}.c:[[@LINE+1]]: the host reads v.values[990] in the memory of device 0
  EXPECT(tail.values[0], 1);
  free(v.values);
}

static void partial_updates(void) {
  double *a = ones(N), *host = a;
#pragma omp target data map(to : a[0 : N])
  {
#pragma omp target update from(a[10 : 10])
#pragma omp target data use_device_ptr(a)
    // CHECK: error[device-pointer]: {{.*}}.c:[[@LINE+2]]: the host reads a[12] in the memory of device 0
    // CHECK: fix: use the host's pointer
    EXPECT((fixed ? host : a)[12], 1);
  }
  free(a);
}

// CHECK: the check found 4 errors.
CASES(threads, structs, mappers, partial_updates)
