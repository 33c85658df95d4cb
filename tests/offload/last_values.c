// A linear pointer, and the counter of a nowait simd loop, come back from a combined construct.
// RUN: %cc -O2 -Wno-pass-failed %s -o %t && %run %t
// RUN: %if !sim64 %{ %cc -O2 -g -Wno-pass-failed %s -o %t && %run %t %}
// RUN: %if cpu %{ env OMP_TARGET_OFFLOAD=disabled %t on-host %}
// RUN: %if cpu %{ %cc -g -fopenmp-offload-mandatory -DMANDATORY %s -o %t && %t %}
// RUN: %if cpu %{ %cc -fopenmp-offload-mandatory %s -o %t && not --crash %t 2>&1 | FileCheck %s %}
#include "check.h"

enum { N = 40 };

int *global;

static void pointers(int n) {
  int cells[2 * N] = {0}, *p = cells;
#pragma omp target simd linear(p) map(cells)
  for (int i = 0; i < n; i++) *p++ = i;
  CHECK(p == cells + n && cells[n - 1] == n - 1);
#pragma omp target parallel for linear(p : -1) map(p[1 - n : n])
  for (int i = 0; i < n; i++) *p-- = i;
  CHECK(p == cells && cells[1] == n - 1);
#ifndef MANDATORY
  // CHECK: error: {{.*}}[[@LINE+1]]{{.*}} the last value of {{.*}} has no way back
#pragma omp target parallel for simd linear(p : 2) map(p[0 : 2 * n]) nowait
  for (int i = 0; i < n; i++) *p = -i, p += 2;
#pragma omp taskwait
  CHECK(p == cells + 2 * n && cells[2 * n - 2] == 1 - n);
#endif

  global = cells;
#pragma omp target simd linear(global) map(global[0 : n])
  for (int i = 0; i < n; i++) *global++ = 7;
  CHECK(global == cells + n && cells[n - 1] == 7);

  char *unmapped = (char *)64;
#pragma omp target parallel for firstprivate(unmapped) lastprivate(unmapped)
  for (int i = 0; i < n; i++)
    if (i == n - 1) unmapped += 3;
  CHECK(unmapped == (char *)67);
}

// The task outlives both variables.
static __attribute__((noinline)) void fill_later(int *p, int n) {
  int i;
#pragma omp target simd linear(p) map(p[0 : n]) nowait
  for (i = 0; i < n; i++) *p++ = i;
}

static __attribute__((noinline)) void wait_for_tasks(void) {
#pragma omp taskwait
}

static void counters(int n) {
  int i = -1, cells[N];
#pragma omp target simd lastprivate(i) nowait
  for (i = 0; i < n; i++) {
  }
#pragma omp taskwait
  CHECK_EQUAL(i, n);
#pragma omp target teams distribute parallel for simd linear(i) nowait
  for (i = 0; i < 2 * n; i++) {
  }
  wait_for_tasks();
  CHECK_EQUAL(i, 2 * n);

  fill_later(cells, n);
  wait_for_tasks();
  CHECK_EQUAL(cells[n - 1], n - 1);

  char *p = NULL;
#pragma omp target simd linear(p)
  for (p = (char *)64; p < (char *)64 + n; p++) {
  }
  CHECK(p == (char *)64 + n);
}

int main(int argc, char **argv) {
  pointers(N);
  counters(N);
  return argc > 1 ? failed_checks != 0 : verdict();
}
