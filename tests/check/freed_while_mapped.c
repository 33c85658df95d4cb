// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

// Each case ends the mapping afterwards, so that the next one cannot meet it.
static void threads(void) {
  double *a = ones(N);
#pragma omp target enter data map(to : a[0 : N])
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == omp_get_num_threads() - 1) {
#pragma omp target exit data map(delete : a[0 : N]) if (fixed)
    // CHECK: error[freed-while-mapped]: {{.*}}.c:[[@LINE+3]]: the host frees 'a[0:N]', which is still mapped on device 0
    // CHECK-NEXT: mapped by map(to: a[0:N]) at {{.*}}.c:[[@LINE-5]]
    // CHECK-NEXT: fix: end the mapping, as with `target exit data map(delete: a[0:N])`
    free(a);
  }
#pragma omp target exit data map(delete : a[0 : N])
}

static void structs(void) {
  Particle *p = calloc(1, sizeof *p);
#pragma omp target enter data map(to : p->speed[0 : 3])
#pragma omp target exit data map(release : p->speed[0 : 3]) if (fixed)
  // CHECK: error[freed-while-mapped]: {{.*}}.c:[[@LINE+1]]: the host frees 'p
  free(p);
#pragma omp target exit data map(delete : p->speed[0 : 3])
}

static void mappers(void) {
  Vector v = {N, ones(N)};
#pragma omp target enter data map(mapper(deep), to : v)
#pragma omp target exit data map(release : v.values[0 : N]) if (fixed)
  // CHECK: error[freed-while-mapped]: {{.*}}.c:[[@LINE+1]]: the host frees 'v.values[0:v.length]'
  free(v.values);
#pragma omp target exit data map(mapper(deep), delete : v)
}

static void partial_updates(void) {
  double *a = ones(N), *grown;
#pragma omp target enter data map(alloc : a[500 : 10])
#pragma omp target update to(a[502 : 2])
#pragma omp target exit data map(release : a[500 : 10]) if (fixed)
  // CHECK: error[freed-while-mapped]: {{.*}}.c:[[@LINE+1]]: the host frees 'a[500:10]'
  grown = realloc(a, 100 * N * sizeof *a);
#pragma omp target exit data map(delete : a[500 : 10])
  EXPECT(grown[502], 1);
  free(grown);
}

// CHECK: the check found 4 errors.
CASES(threads, structs, mappers, partial_updates)
