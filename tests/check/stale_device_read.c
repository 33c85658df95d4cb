// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void threads(void) {
  double *a = ones(N), sum = 0;
#pragma omp target data map(to : a[0 : N])
  {
    // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+8]]: the kernel reads a[{{[0-9]+}}], which only the host has updated
    // CHECK-NEXT: mapped by map(to: a[0:N]) at {{.*}}.c:[[@LINE-3]]
    // CHECK-NEXT: written by the host at {{.*}}.c:[[@LINE+3]]
    // CHECK-NEXT: fix: put `#pragma omp target update to(a[0:N])` after the host's write
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < N; i++) a[i] = 2;
#pragma omp target update to(a[0 : N]) if (fixed)
#pragma omp target teams distribute parallel for map(to : a[0 : N]) reduction(+ : sum)
    for (int i = 0; i < N; i++) sum += a[i];
  }
  EXPECT(sum, 2 * N);
  free(a);
}

static void structs(void) {
  Particle p = {'p', 1, {1, 2, 3}};
  double got = 0;
#pragma omp target data map(to : p)
  {
    p.mass = 4;
#pragma omp target map(from : got)
    got = p.tag + p.speed[0];
#pragma omp target update to(p.mass) if (fixed)
    // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+2]]: the kernel reads p.mass,
#pragma omp target map(from : got)
    got = p.mass;
  }
  EXPECT(got, 4);
}

static void mappers(void) {
  Vector rows[2] = {{N, ones(N)}, {N, ones(N)}};
  double got = 0;
#pragma omp target data map(mapper(deep), to : rows[0 : 2])
  {
    rows[1].values[3] = 3;
#pragma omp target update to(mapper(deep) : rows[fixed : 1])
    // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+2]]: the kernel reads byte 24 of 'v.values[0:v.length]',
#pragma omp target map(from : got)
    got = rows[0].values[3] + rows[1].values[3];
  }
  EXPECT(got, 4);
  free(rows[0].values), free(rows[1].values);
}

static void partial_updates(void) {
  int grid[8][8] = {{0}}, sum = 0;
#pragma omp target data map(to : grid)
  {
    for (int row = 0; row < 8; row++) grid[row][2] = 1;
#pragma omp target update to(grid[0 : 7][2 : 1])
#pragma omp target update to(grid[7][2]) if (fixed)
    // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+2]]: the kernel reads grid[7][2],
#pragma omp target map(tofrom : sum)
    for (int row = 0; row < 8; row++) sum += grid[row][2];
  }
  EXPECT(sum, 8);
}

double scale = 1;
#pragma omp declare target(scale)

static void global_variable(void) {
  double got = 0;
  scale = 2.5;
#pragma omp target update to(scale) if (fixed)
  // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+2]]: the kernel reads scale,
#pragma omp target map(from : got)
  got = scale;
  EXPECT(got, 2.5);
}

static void two_devices(void) {
  double *a = ones(N), got = 0;
#pragma omp target data map(to : a[0 : N]) device(0)
#pragma omp target data map(to : a[0 : N]) device(1)
  {
#pragma omp target device(0) map(always, from : a[0 : N])
    a[4] = 4;
#pragma omp target update to(a[4]) device(1) if (fixed)
    // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+2]]: the kernel reads a[4],
#pragma omp target device(1) map(from : got)
    got = a[4];
  }
  EXPECT(got, 4);
  free(a);
}

// CHECK: the check found 6 errors.
CASES(threads, structs, mappers, partial_updates, global_variable, two_devices)
