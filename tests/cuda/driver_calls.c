// What each construct costs in calls to the driver, once the pool and the queue are warm.
// RUN: %cc -O2 %s -o %t
// RUN: %with-cuda-double CUDA_DOUBLE_LOG=1 CUDA_DOUBLE_DEVICES=2 %t 2>&1 | FileCheck %s
#include <stdio.h>

// Only the device that is used is opened.
// CHECK: cuDevicePrimaryCtxRetain 0
// CHECK-NOT: cuDevicePrimaryCtxRetain

typedef struct {
  int count;
  double *values;
} Cell;
#pragma omp declare mapper(Cell cell) map(cell, cell.values[0 : cell.count])

static int is_warm;
static void step(const char *name) { fprintf(stderr, "%s %s\n", is_warm ? "step" : "cold", name); }

static void run(void) {
  static _Alignas(256) double a[32], b[32], grid[512][64], store[100][16];
  static Cell cells[100];
  for (int i = 0; i < 100; i++) cells[i] = (Cell){8, store[i]};
  double sum = 0;

  // CHECK: step small arrays
  // CHECK-NEXT: cuMemcpyHtoDAsync 512
  // CHECK-NEXT: cuLaunchKernel 1 x 128
  // CHECK-NEXT: run_copy_kernel 512
  // CHECK-NEXT: cuStreamSynchronize
  step("small arrays");
#pragma omp target teams distribute parallel for map(tofrom : a, b)
  for (int i = 0; i < 32; i++) a[i] += b[i];

  // CHECK-NEXT: step deep copy
  // CHECK-NEXT: cuMemcpyHtoDAsync
  // CHECK-NEXT: cuLaunchKernel
  // CHECK-NEXT: run_copy_kernel
  // CHECK-NEXT: cuStreamSynchronize
  step("deep copy");
#pragma omp target teams distribute parallel for map(tofrom : cells[0 : 100])
  for (int i = 0; i < 100; i++) cells[i].values[0]++;

  // CHECK-NEXT: step allocate
  step("allocate");
#pragma omp target enter data map(alloc : grid)

  // CHECK-NEXT: step present data
  // CHECK-NEXT: cuLaunchKernel 4 x 128
  // CHECK-NEXT: cuStreamSynchronize
  step("present data");
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 512; i++) grid[i][0] = i;

  // One wave of teams: the double has 100 units, each for 16 of these.
  // CHECK-NEXT: step reduction
  // CHECK-NEXT: cuMemsetD8Async 8
  // CHECK-NEXT: cuLaunchKernel 1600 x 128
  // CHECK-NEXT: run_copy_kernel 8
  // CHECK-NEXT: cuStreamSynchronize
  step("reduction");
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 10000000; i++) sum += grid[i % 512][0];

  // CHECK-NEXT: step column
  // CHECK-NEXT: cuMemcpy2DAsync 512 x 8
  // CHECK-NEXT: cuStreamSynchronize
  step("column");
#pragma omp target update from(grid[0 : 512][3 : 1])

  // CHECK-NEXT: step release
  // CHECK-NEXT: step end
  step("release");
#pragma omp target exit data map(release : grid)
  step("end");
}

int main(void) {
  run();
  is_warm = 1;
  run();
}
