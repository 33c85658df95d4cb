// Leaks are warnings, which leave the exit status alone. They come in no particular order.
// RUN: %cc %instrumented
// RUN: %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void threads(void) {
  static double table[N];
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 4; i++) {
    // CHECK-DAG: warning[leak]: {{.*}}.c:[[@LINE+1]]: 'table' (8000 bytes) is still mapped on device 0 at exit
#pragma omp target enter data map(to : table)
  }
  for (int i = 0; i < 3 + fixed; i++) {
#pragma omp target exit data map(release : table)
  }
}

static void structs(void) {
  static Vector v;
  v = (Vector){N, ones(N)};
  // CHECK-DAG: warning[leak]: {{.*}}.c:[[@LINE+1]]: 'v.values[0:N]' {{.*}} is still mapped
#pragma omp target enter data map(to : v, v.values[0 : N])
#pragma omp target exit data map(release : v.values[0 : N]) if (fixed)
#pragma omp target exit data map(release : v)
}

static void mappers(void) {
  static Vector w;
  w = (Vector){N, ones(N)};
  // CHECK-DAG: warning[leak]: {{.*}}.c:[[@LINE+1]]: 'v.values[0:v.length]' {{.*}} is still mapped
#pragma omp target enter data map(mapper(deep), to : w)
  if (!fixed) w.values = NULL;
#pragma omp target exit data map(mapper(deep), release : w)
}

// An update brings the data back, but does not end its mapping.
static void partial_updates(void) {
  double *a = ones(N);
  // CHECK-DAG: warning[leak]: {{.*}}.c:[[@LINE+1]]: 'a[10:20]' (160 bytes) is still mapped on device 1
#pragma omp target enter data map(to : a[10 : 20]) device(1)
#pragma omp target update from(a[10 : 10]) device(1)
#pragma omp target exit data map(from : a[10 : 20]) device(1) if (fixed)
  if (fixed) free(a);
}

static void allocation(void) {
  // CHECK-DAG: warning[leak]: {{.*}}.c:[[@LINE+1]]: the block from omp_target_alloc (64 bytes) is still allocated on device 2
  void *block = omp_target_alloc(64, 2);
  if (fixed) omp_target_free(block, 2);
}

// CHECK: the check found 5 warnings.
CASES(threads, structs, mappers, partial_updates, allocation)
