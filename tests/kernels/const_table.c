// A constant table that is declared inside a parallel region and read at a varying index.
// UNSUPPORTED: no-libm
// RUN: %cc -O3 -fno-unroll-loops %s -o %t -lm && %run %t
#include "check.h"

#include <math.h>

enum { TEAMS = 4, THREADS = 64, TAPS = 8 };

#define SUM_OF_HARMONICS(sum, t)                                                                   \
  const int harmonic[TAPS] = {3, 1, 4, 1, 5, 9, 2, 6};                                             \
  for (int k = 0; k < TAPS; k++) sum += sin(0.01 * t * harmonic[k]) + cos(0.02 * t * harmonic[k])

int main(void) {
  static double out[TEAMS][THREADS];
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(from : out)
#pragma omp parallel for
  for (int t = 0; t < THREADS; t++) {
    double sum = 0;
    SUM_OF_HARMONICS(sum, t);
    out[omp_get_team_num()][t] = sum;
  }
  for (int i = 0; i < TEAMS * THREADS; i++) {
    double sum = 0;
    int t = i % THREADS;
    SUM_OF_HARMONICS(sum, t);
    CHECK(fabs(out[i / THREADS][t] - sum) < 1e-9);
  }
  return verdict();
}
