// Reductions of arrays of bool, and task reductions of sections of a constant length.
// clang cannot read back the bitcode that it writes for the host version of the first.
// RUN: %cc -fopenmp-offload-mandatory -O2 %s -o %t && %run %t
#include "check.h"

#include <stdbool.h>

enum { N = 100, LENGTH = 40 };

static void of_bools(void) {
  bool all[3] = {true, true, true}, any[4] = {0}, some[2] = {0};
#pragma omp target parallel for num_threads(2) reduction(&& : all) reduction(|| : any[1 : 2])      \
    reduction(| : some)
  for (int i = 0; i < N; i++) {
    all[1] = all[1] && i != 70;
    any[2] = any[2] || i == 70;
    some[1] |= i > 3;
  }
  CHECK(all[0] && !all[1] && all[2] && !any[1] && any[2] && !some[0] && some[1]);
}

static void of_tasks(void) {
  long sums[LENGTH + 9] = {0};
#pragma omp target parallel num_threads(3) map(sums)
#pragma omp single
#pragma omp taskloop reduction(+ : sums[9 : LENGTH]) num_tasks(6)
  for (int i = 0; i < N; i++)
    for (int k = 0; k < LENGTH; k++) sums[9 + k] += k;
  for (int k = 0; k < LENGTH; k++) CHECK_EQUAL(sums[9 + k], N * k);
}

int main(void) {
  of_bools();
  of_tasks();
  return verdict();
}
