// The bounds that the CPU device gives out for loops that fill a 32-bit counter.
// REQUIRES: host-threads
// RUN: %cc -O2 %s -o %t && %run env OMP_NUM_THREADS=3 %t
#include "check.h"

#include <limits.h>

// The optimizer turns each chunk into one addition, so billions of iterations take no time.
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define CHECK_COUNT(Index, first, end, ...)                                                        \
  do {                                                                                             \
    volatile Index hidden[] = {first, end};                                                        \
    Index low = hidden[0], high = hidden[1];                                                       \
    unsigned long count = 0;                                                                       \
    PRAGMA(omp target map(count))                                                                  \
    PRAGMA(omp __VA_ARGS__ reduction(+ : count)) for (Index i = low; i < high; i++) count++;       \
    CHECK_EQUAL(count, (long)(end) - (first));                                                     \
  } while (0)

int main(void) {
  CHECK_COUNT(unsigned, 0, UINT_MAX, teams distribute parallel for num_teams(1000));
  CHECK_COUNT(int, 0, INT_MAX, teams distribute parallel for);
  CHECK_COUNT(int, INT_MIN, INT_MAX, teams distribute num_teams(7));
  CHECK_COUNT(unsigned, 0, UINT_MAX, teams distribute num_teams(50) dist_schedule(static, 1 << 30));
  CHECK_COUNT(unsigned, 0, UINT_MAX, parallel for schedule(static, INT_MAX));
  CHECK_COUNT(unsigned, 0, UINT_MAX, parallel for schedule(dynamic, 1000000000));
  CHECK_COUNT(unsigned, 0, UINT_MAX, parallel for schedule(guided));
  CHECK_COUNT(int, -2000000000, 2000000000, parallel for schedule(auto));
  CHECK_COUNT(int, -2000000000, 2000000000, parallel masked taskloop num_tasks(5));
  return verdict();
}
