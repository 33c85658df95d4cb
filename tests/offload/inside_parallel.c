// A target region starts a new initial thread, even when a team of host threads meets it.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

int main(void) {
#pragma omp parallel num_threads(4)
  for (int round = 0; round < 20; round++) {
    int level = -1, threads = -1, sum = 0;
#pragma omp target map(from : level, threads)
    {
      level = omp_get_level();
      threads = omp_get_num_threads();
    }
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < 1000; i++) sum += i;
    CHECK(level == 0 && threads == 1);
    CHECK_EQUAL(sum, 499500);
  }
  return verdict();
}
