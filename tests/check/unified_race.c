// Under unified shared memory nothing is mapped, and the clauses give the names.
// RUN: %cc %instrumented -O1
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | FileCheck %s --check-prefix=FIXED --implicit-check-not=error
// FIXED: not checked: host-pointer
#pragma omp requires unified_shared_memory

#include "Inputs/twins.h"

static void through_pointer(void) {
  double *bins = ones(N), sum = 0;
#pragma omp target parallel for num_threads(fixed ? 1 : 2) map(sum)
  for (int i = 0; i < N; i++) {
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+1]]: iteration 1 reads {{bins\[5\]|byte 40 of 'bins'}}
    bins[5]++;
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+1]]: iteration 1 reads sum
    sum++;
  }
  EXPECT(bins[5] + sum, 2 * N + 1);
  free(bins);
}

CASES(through_pointer)
