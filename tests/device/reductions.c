// Reductions within a team and across teams, at awkward sizes.
// RUN: %cc -O3 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

static void at_size(int teams, int threads, int n) {
  const long total = (long)n * (n - 1) / 2;
  long sum = 5;
  double largest = -1;
  char any_seven = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    reduction(+ : sum) reduction(max : largest) reduction(| : any_seven)
  for (int i = 0; i < n; i++) {
    sum += i;
    largest = i > largest ? i : largest;
    any_seven |= i == 7;
  }
  CHECK(sum == 5 + total && largest == n - 1 && any_seven == (n > 7));

  // Part of the block stands aside.
  sum = 0;
#pragma omp target teams num_teams(teams) thread_limit(128) reduction(+ : sum)
#pragma omp distribute parallel for num_threads(threads % 128 + 1) reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += i;
  CHECK_EQUAL(sum, total);

  // The team's main thread runs the outer loop.
  sum = 0;
#pragma omp target teams distribute num_teams(teams) thread_limit(threads) reduction(+ : sum)
  for (int row = 0; row < teams + 2; row++) {
    long row_sum = 0;
#pragma omp parallel for reduction(+ : row_sum)
    for (int i = 0; i < 100; i++) row_sum += i;
    sum += row_sum;
  }
  CHECK_EQUAL(sum, (teams + 2) * 4950L);
}

static void from_several_host_threads(void) {
#pragma omp parallel num_threads(4)
  for (int round = 0; round < 5; round++) {
    long sum = 0, n = 5000 + omp_get_thread_num();
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (long i = 0; i < n; i++) sum += i;
    CHECK_EQUAL(sum, n * (n - 1) / 2);
  }
}

int main(void) {
  const int sizes[] = {1, 31, 33, 45, 64, 1024};
  for (int k = 0; k < 6; k++) {
    at_size(1, sizes[k], 3000);
    at_size(5, sizes[k], 3);
  }
  at_size(1500, 45, 100003);
  from_several_host_threads();
  return verdict();
}
