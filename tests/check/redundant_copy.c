// These are notes, which leave the exit status alone.
// RUN: %cc %instrumented
// RUN: %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

enum { STEPS = 20 };

static void threads(void) {
#pragma omp parallel num_threads(2)
  {
    double *table = ones(N), sum = 0;
    // CHECK: note[redundant-copy]: {{.*}}.c:[[@LINE+4]]: 'table[0:N]' (8000 bytes) is sent to device 0 again and again, unchanged
    // CHECK-NEXT: fix: map it once, with `target data map(to: table[0:N])` around the loop
#pragma omp target data map(to : table[0 : N]) if (fixed)
    for (int step = 0; step < STEPS; step++)
#pragma omp target map(to : table[0 : N]) map(tofrom : sum)
      sum += table[step];
    EXPECT(sum, STEPS);
#pragma omp barrier
    free(table);
  }
}

static void structs(void) {
  static struct {
    int step;
    double weights[N];
  } model;
#pragma omp target data map(to : model)
  for (int step = 0; step < STEPS; step++) {
    model.step = step;
#pragma omp target update to(model.step)
    // CHECK: note[redundant-copy]: {{.*}}.c:[[@LINE+1]]: '{{model.*}}' {{.*}} again and again
#pragma omp target update to(model.weights) if (!fixed)
  }
}

static void mappers(void) {
  Vector v = {N, ones(N)};
  double sum = 0;
  // CHECK: note[redundant-copy]: {{.*}}.c:[[@LINE+3]]: 'v.values[0:v.length]' {{.*}} again and again
#pragma omp target data map(mapper(deep), to : v) if (fixed)
  for (int step = 0; step < STEPS; step++)
#pragma omp target map(mapper(deep), tofrom : v) map(tofrom : sum)
    sum += v.values[step];
  EXPECT(sum, STEPS);
  free(v.values);
}

static void partial_updates(void) {
  double *a = ones(2 * N);
#pragma omp target data map(to : a[0 : 2 * N])
  for (int step = 0; step < STEPS; step++) {
    a[step] = step + 2;
#pragma omp target update to(a[0 : N])
    // CHECK: note[redundant-copy]: {{.*}}.c:[[@LINE+2]]: 'a[N:N]' {{.*}} again and again
    // CHECK-NEXT: fix: update it only after the host has changed it
#pragma omp target update to(a[N : N]) if (!fixed)
  }
  free(a);
}

// This upload resets what the kernel has changed, so it is needed each time.
static void reset(void) {
  double *start = ones(N), got = 0;
#pragma omp target data map(alloc : start[0 : N])
  for (int step = 0; step < STEPS; step++) {
#pragma omp target update to(start[0 : N])
#pragma omp target map(from : got)
    got = ++start[3];
    EXPECT(got, 2);
  }
  free(start);
}

// CHECK: the check found 4 notes.
CASES(threads, structs, mappers, partial_updates, reset)
