// Target constructs that join one task reduction lose no updates, with or without nowait.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { CONSTRUCTS = 8, STEPS = 2000 };

#pragma omp declare target
static void add_slowly(volatile long *sum) {
  for (int i = 0; i < STEPS; i++) *sum = *sum + 1;
}
#pragma omp end declare target

static long reduce(int threads) {
  long sum = 0;
#pragma omp parallel num_threads(threads)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
  for (int k = 0; k < CONSTRUCTS; k++) {
#pragma omp target nowait in_reduction(+ : sum)
    add_slowly(&sum);
#pragma omp task in_reduction(+ : sum)
    add_slowly(&sum);
#pragma omp target in_reduction(+ : sum)
    add_slowly(&sum);
  }
  return sum;
}

int main(void) {
  for (int round = 0; round < 12; round++)
    CHECK_EQUAL(reduce(1 + round % 3), 3 * CONSTRUCTS * STEPS);
  return verdict();
}
