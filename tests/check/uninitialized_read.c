// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void threads(void) {
#pragma omp parallel num_threads(4)
  {
    double *a = ones(N), sum = 0;
    // CHECK: error[uninitialized-read]: {{.*}}.c:[[@LINE+7]]: the kernel reads a[{{[0-9]+}}], which nothing has written on device 0
    // CHECK-NEXT: mapped by map(alloc: a[0:N]) at {{.*}}.c:[[@LINE+2]]
    // CHECK-NEXT: fix: use map(to: a[0:N])
#pragma omp target data map(alloc : a[0 : N])
    {
#pragma omp target update to(a[0 : N]) if (fixed)
#pragma omp target teams distribute parallel for reduction(+ : sum)
      for (int i = 0; i < N; i++) sum += a[i];
    }
    EXPECT(sum, N);
    free(a);
  }
}

// Copying a struct that is partly set is no mistake, but using the rest of the copy is.
static void structs(void) {
  Particle p, copy;
#pragma omp target map(alloc : p) map(from : copy) firstprivate(fixed)
  {
    p.mass = 2;
    if (fixed) p.speed[1] = 3;
    copy = p;
  }
  EXPECT(copy.mass, 2);
  // CHECK: error[uninitialized-read]: {{.*}}.c:[[@LINE+1]]: the host reads copy.speed[1], which was copied back though nothing has written
  EXPECT(copy.speed[1], 3);
}

#pragma omp declare mapper(output : Vector v) map(to : v) map(from : v.values[0 : v.length])

static void mappers(void) {
  Vector v = {N, ones(N)};
#pragma omp target data map(mapper(output), tofrom : v)
  {
#pragma omp target update to(v.values[0 : N]) if (fixed)
    // CHECK: error[uninitialized-read]: {{.*}}.c:[[@LINE+2]]: the kernel reads v.values[8],
#pragma omp target
    v.values[8] += 1;
  }
  EXPECT(v.values[8], 2);
  free(v.values);
}

static void partial_updates(void) {
  double *a = ones(N), sum = 0;
#pragma omp target data map(alloc : a[0 : N])
  {
#pragma omp target update to(a[0 : N - 1 + fixed])
    // CHECK: error[uninitialized-read]: {{.*}}.c:[[@LINE+2]]: the kernel reads a[999],
#pragma omp target map(tofrom : sum)
    for (int i = 0; i < N; i++) sum += a[i];
  }
  EXPECT(sum, N);
  free(a);
}

static void border_copied_back(void) {
  double *a = ones(N);
#pragma omp target map(from : a[fixed : N - fixed])
  for (int i = 1; i < N; i++) a[i] = 2;
  EXPECT(a[1], 2);
  // CHECK: error[uninitialized-read]: {{.*}}.c:[[@LINE+2]]: the host reads a[0], which was copied back
  // CHECK: fix: use map(tofrom: a[fixed:N - fixed])
  EXPECT(a[0], 1);
  free(a);
}

static void allocation(void) {
  int device = omp_get_default_device(), one = 1, got = 0;
  int *block = omp_target_alloc(2 * sizeof one, device);
  omp_target_memcpy(block, &one, sizeof one, fixed * sizeof one, 0, device,
                    omp_get_initial_device());
  // CHECK: error[uninitialized-read]: {{.*}}.c:[[@LINE+3]]: the kernel reads byte 4 of the block from omp_target_alloc
  // CHECK-NEXT: allocated at {{.*}}.c:[[@LINE-4]]
#pragma omp target is_device_ptr(block) map(from : got)
  got = block[1];
  EXPECT(got, 1);
  omp_target_free(block, device);
}

// CHECK: the check found 6 errors.
CASES(threads, structs, mappers, partial_updates, border_copied_back, allocation)
