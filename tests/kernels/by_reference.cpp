// A kernel passes its captured scalars and a loop's local to functions by reference.
// RUN: %cxx -O2 %s -o %t && %run %t
#include "check.h"

#include <algorithm>

enum { N = 500 };

static void add_into(const float &unused, const float &value, float weight, float *sum) {
  *sum += weight * value;
}

static float window(const float *x, int i, const int &n, const int &reach) {
  float sum = 0;
  const float own = x[i];
  for (int j = std::max(i - reach, 0); j < std::min(i + reach, n); j++)
    add_into(own, x[j], static_cast<float>(std::min(j + reach, n) - j), &sum);
  return sum;
}

__attribute__((noinline)) static void smooth(const float *__restrict x, float *__restrict y,
                                             const int n, const int reach) {
#pragma omp target teams distribute parallel for thread_limit(256) map(to : x[ : n]) map(y[ : n])
  for (int i = 0; i < n; i++) y[i] = window(x, i, n, reach) + static_cast<float>(std::min(i, n));
}

int main(int argc, char **) {
  float x[N], y[N] = {};
  std::fill(x, x + N, 1);
  smooth(x, y, N, 3 * argc);
  for (int i = 0; i < N; i++) CHECK_EQUAL(y[i], window(x, i, N, 3 * argc) + i);
  return verdict();
}
