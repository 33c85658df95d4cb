// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void wait_if_fixed(void) {
  if (!fixed) return;
#pragma omp taskwait
}

static void threads(void) {
#pragma omp parallel num_threads(3)
  {
    double *a = ones(N);
    // CHECK: error[nowait-race]: {{.*}}.c:[[@LINE+6]]: the host reads a[7] while a nowait region may still be copying it back
    // CHECK-NEXT: the region starts at {{.*}}.c:[[@LINE+2]]
    // CHECK: fix: wait for the region first
#pragma omp target nowait map(from : a[0 : N])
    for (int i = 0; i < N; i++) a[i] = i;
    wait_if_fixed();
    EXPECT(a[7], 7);
#pragma omp barrier
    free(a);
  }
}

static void structs(void) {
  Particle p = {'p', 1, {1, 2, 3}};
  double got = 0;
#pragma omp target nowait map(to : p.speed) map(from : got)
  got = p.speed[1];
  p.mass = 5;
  EXPECT(p.speed[1], 2);
  wait_if_fixed();
  // CHECK: error[nowait-race]: {{.*}}.c:[[@LINE+1]]: the host writes byte 8 of 'p.speed' while a nowait region may still be sending it
  p.speed[1] = 6;
#pragma omp taskwait
  EXPECT(got, 2);
}

static void mappers(void) {
  Vector v = {N, ones(N)};
#pragma omp target nowait map(mapper(deep), tofrom : v)
  v.values[2] = 2;
  wait_if_fixed();
  // CHECK-COUNT-2: error[nowait-race]: {{.*}}.c:[[@LINE+1]]: the host reads {{.*}} of 'v{{.*}}' while
  EXPECT(v.values[2], 2);
#pragma omp taskwait
  free(v.values);
}

static void partial_updates(void) {
  double *a = ones(N);
#pragma omp target enter data map(to : a[0 : N])
#pragma omp target update from(a[0 : 10]) nowait
  a[10] = 10;
  wait_if_fixed();
  // CHECK: error[nowait-race]: {{.*}}.c:[[@LINE+1]]: the host reads a[9] while
  EXPECT(a[9], 1);
#pragma omp taskwait
#pragma omp target exit data map(release : a[0 : N])
  free(a);
}

static void update_overtakes_kernel(void) {
  double *a = ones(N);
#pragma omp target enter data map(to : a[0 : N])
#pragma omp target nowait
  a[1] = 2;
  wait_if_fixed();
  // CHECK: error[nowait-race]: {{.*}}.c:[[@LINE+1]]: a copy to the host {{.*}} a[1] while a nowait region may still be computing it
#pragma omp target update from(a[0 : N])
#pragma omp taskwait
#pragma omp target exit data map(release : a[0 : N])
  free(a);
}

// These are right in both forms.
static void waits_by_dependence(void) {
  double x = 0, y = 0;
#pragma omp target nowait map(from : x) depend(out : x)
  x = 1;
#pragma omp target nowait map(from : y) depend(out : y)
  y = 2;
#pragma omp taskwait depend(in : x)
  EXPECT(x, 1);
#pragma omp task shared(y) depend(in : y)
  EXPECT(y, 2);
#pragma omp taskwait
}

// CHECK: the check found 6 errors.
CASES(threads, structs, mappers, partial_updates, update_overtakes_kernel, waits_by_dependence)
