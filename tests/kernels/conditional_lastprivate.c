// lastprivate(conditional) gives the last assignment of this execution of the loop, if it made one.
// RUN: %cc -O2 -Wno-pass-failed %s -o %t && %run %t
#include "check.h"

enum { ROWS = 12, N = 50, UNSET = -7 };

// Later rows assign earlier, and some never do.
#define ASSIGN(x, row, i)                                                                          \
  if ((row) % 4 != 3 && (i) < N - 3 * (row) && (i) % 2) x = 100 * (row) + (i)

int main(void) {
  long shared[ROWS], vector[ROWS];
#pragma omp target teams distribute num_teams(3) thread_limit(4)
  for (int row = 0; row < ROWS; row++) {
    long x = UNSET, y = UNSET;
#pragma omp parallel for lastprivate(conditional : x) schedule(static, 3)
    for (int i = 0; i < N; i++) ASSIGN(x, row, i);
#pragma omp simd lastprivate(conditional : y)
    for (int i = 0; i < N; i++) ASSIGN(y, row, i);
    shared[row] = x, vector[row] = y;
  }
  for (int row = 0; row < ROWS; row++) {
    long x = UNSET;
    for (int i = 0; i < N; i++) ASSIGN(x, row, i);
    CHECK_EQUAL(shared[row], x);
    CHECK_EQUAL(vector[row], x);
  }
  return verdict();
}
