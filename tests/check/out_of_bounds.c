// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void threads(void) {
  double *a = ones(N);
#pragma omp parallel for num_threads(4)
  for (int part = 0; part < 4; part++) {
    int first = part * N / 4, last = first + N / 4 - (fixed || part != 1);
    // CHECK: error[out-of-bounds]: {{.*}}.c:[[@LINE+4]]: the kernel writes a[500], past the end of 'a[first:N / 4]'
    // CHECK-NEXT: mapped by map(tofrom: a[first:N / 4]) at {{.*}}.c:[[@LINE+2]]
    // CHECK-NEXT: fix: widen map(tofrom: a[first:N / 4])
#pragma omp target teams distribute parallel for map(tofrom : a[first : N / 4])
    for (int i = first; i <= last; i++) a[i] = i;
  }
  EXPECT(a[499], 499);
  free(a);
}

static void structs(void) {
  Particle p = {'p', 1, {1, 2, 3}};
  double got = 0;
  // CHECK: error[out-of-bounds]: {{.*}}.c:[[@LINE+2]]: the kernel reads p.speed[2], past the end
#pragma omp target map(to : p.speed[0 : 2 + fixed]) map(from : got)
  got = p.speed[2];
  EXPECT(got, 3);
}

static void mappers(void) {
  Vector v = {N - 1 + fixed, ones(N)};
  // CHECK: error[out-of-bounds]: {{.*}}.c:[[@LINE+2]]: the kernel writes v.values[999], past the end
#pragma omp target map(mapper(deep), tofrom : v)
  for (int i = 0; i < N; i++) v.values[i] = i;
  EXPECT(v.values[N - 1], N - 1);
  free(v.values);
}

// The update does not make the mapping any larger.
static void partial_updates(void) {
  double *a = ones(N), got = 0;
#pragma omp target data map(alloc : a[100 - fixed : 100])
  {
#pragma omp target update to(a[100 - fixed : 50])
    // CHECK: error[out-of-bounds]: {{.*}}.c:[[@LINE+2]]: the kernel reads a[99], before the start
#pragma omp target map(alloc : a[100 : 1]) map(from : got)
    got = a[99] + a[100];
  }
  EXPECT(got, 2);
  free(a);
}

static void copy_past_the_end(void) {
  char name[16] = "";
  // CHECK: error[out-of-bounds]: {{.*}}.c:[[@LINE+2]]: the kernel writes name[8], past the end
#pragma omp target map(from : name[0 : fixed ? 16 : 8])
  memcpy(name, "fifteen letters", 16);
  EXPECT(name[7], ' ');
}

static void after_its_end(void) {
  int device = omp_get_default_device();
  int *block = omp_target_alloc(sizeof *block, device);
  if (!fixed) omp_target_free(block, device);
  // CHECK: error[out-of-bounds]: {{.*}}.c:[[@LINE+3]]: the kernel writes {{.*}} in device memory that has been freed
  // CHECK: freed at {{.*}}.c:[[@LINE-2]]
#pragma omp target is_device_ptr(block)
  *block = 1;
  if (fixed) omp_target_free(block, device);
}

// CHECK: the check found 6 errors.
CASES(threads, structs, mappers, partial_updates, copy_past_the_end, after_its_end)
