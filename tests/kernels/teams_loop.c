// `target` with a separate `teams loop` inside.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 -g %s -o %t.0 && %run %t.0
#include "check.h"

enum { N = 1000, WIDTH = 5 };

int main(void) {
  int once[N] = {0}, rows[N][WIDTH] = {0}, last = -1;
  long sum = 0;
#pragma omp target map(once, last)
#pragma omp teams loop lastprivate(last)
  for (last = 0; last < N; last++) once[last]++;
#pragma omp target map(sum)
#pragma omp teams loop reduction(+ : sum) num_teams(3)
  for (int i = 0; i < N; i++) sum += i;
#pragma omp target map(rows)
#pragma omp teams loop
  for (int i = 0; i < N; i++) {
#pragma omp parallel for
    for (int j = 0; j < WIDTH; j++) rows[i][j]++;
  }
  for (int i = 0; i < N; i++) CHECK(once[i] == 1 && rows[i][0] == 1 && rows[i][WIDTH - 1] == 1);
  CHECK_EQUAL(last, N);
  CHECK_EQUAL(sum, N * (N - 1) / 2.);
  return verdict();
}
