// Bins the distances between points, as a code that was ported from an older C would.
#include "check.h"

enum { N = 60, BINS = 16 };

int main(void) {
  double points[N][3], step[3], square, total = 0, longest = 0;
  int counts[BINS] = {0}, close[N], close_count = 0, j, k, slot;
  for (int i = 0; i < N * 3; i++) points[i / 3][i % 3] = i * 37 % 101 / 101.0;

#pragma omp target map(to : points) map(total, longest, counts, close_count) map(alloc : close)
#pragma omp teams reduction(+ : total) reduction(max : longest)
#pragma omp distribute parallel for private(j, k, step, square, slot) reduction(+ : total)         \
    reduction(max : longest)
  for (int i = 0; i < N; i++) {
    for (j = 0; j < i; j++) {
      square = 0;
      for (k = 0; k < 3; k++) step[k] = points[i][k] - points[j][k];
      for (k = 0; k < 3; k++) square += step[k] * step[k];
      total += square;
      if (square > longest) longest = square;
#pragma omp atomic
      counts[(int)(square * BINS / 3)]++;
    }
    if (points[i][0] < 0.5) {
#pragma omp atomic capture
      slot = close_count++;
      close[slot] = i;
    }
  }

  int pairs = 0;
#pragma omp target teams distribute parallel for reduction(+ : pairs)
  for (int bin = 0; bin < BINS; bin++) pairs += counts[bin];
  CHECK_EQUAL(pairs, N * (N - 1) / 2);
  CHECK(total > longest && longest > 0 && close_count > 0);
  return verdict();
}
