// firstprivate of a reference to a scalar that is wider than a pointer.
// RUN: %cxx -O2 %s -o %t && %run %t
// RUN: %cxx -O0 -g %s -o %t.0 && %run %t.0
#include "check.h"

template <typename T> static int errors_in_regions(T &value, T want, bool is_parallel) {
  int errors = 0;
#pragma omp parallel firstprivate(value) num_threads(3) if (is_parallel) reduction(+ : errors)
  {
    errors += value != want;
    value += 1;
#pragma omp parallel for firstprivate(value) reduction(+ : errors)
    for (int i = 0; i < 4; i++) errors += value != want + 1;
  }
  return errors + (value != want);
}

template <typename T> static void check_type(T &value) {
  T want = value;
  int errors = 0;
#pragma omp target map(errors)
  {
    T own = want;
    errors = errors_in_regions(own, want, true) + errors_in_regions(own, want, false);
  }
  CHECK_EQUAL(errors, 0);
#pragma omp target teams distribute parallel for firstprivate(value) reduction(+ : errors)
  for (int i = 0; i < 50; i++) errors += value != want;
  CHECK_EQUAL(errors, 0);
#pragma omp target map(value, errors)
#pragma omp teams firstprivate(value) num_teams(2) reduction(+ : errors)
  errors += value != want;
  CHECK_EQUAL(errors, 0);
  CHECK_EQUAL(errors_in_regions(value, want, true) + errors_in_regions(value, want, false), 0);
}

int main() {
  double _Complex z = {5, 6};
  __int128 wide = (__int128)3 << 100 | 7;
  long double extended = 2.5L;
  float _Complex narrow = {3, 4};
  check_type(z);
  check_type(narrow);
  check_type(wide);
  CHECK_EQUAL(errors_in_regions(extended, 2.5L, true), 0);
  return verdict();
}
