// Parts of one warp reach a critical section in different functions: an undeferred task's code is
// inlined, and another's is called.
// A barrier then follows the release of the lock at once.
// RUN: %cc -O1 %s -o %t && %run %t
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { ITERATIONS = 126 };

int main(void) {
  int total = 0, expected = 0;
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(32) map(total)
  for (int i = 0; i < ITERATIONS; i++)
    for (int round = i / 7 % 4; round < 3; round++) {
#pragma omp task default(shared) if (i % 7 % 2)
      {
#pragma omp critical
        total += i + round;
      }
#pragma omp taskwait
    }
  for (int i = 0; i < ITERATIONS; i++)
    for (int round = i / 7 % 4; round < 3; round++) expected += i + round;
  CHECK_EQUAL(total, expected);

  int count = 0, seen = 0;
#pragma omp target map(count, seen)
  {
#pragma omp parallel num_threads(64)
#pragma omp critical
    count++;
    seen = count;
  }
  CHECK_EQUAL(seen, 64);
  return verdict();
}
