// Every iteration runs once, on the team and thread that its schedule names.
// RUN: %cc -O3 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

enum { N = 100003 };
static int visits[N], team_of[N], thread_of[N];

#define VISIT(i) (visits[i]++, team_of[i] = omp_get_team_num(), thread_of[i] = omp_get_thread_num())
#define EXPECT(n, condition)                                                                       \
  do {                                                                                             \
    int wrong = 0;                                                                                 \
    for (int i = 0; i < N; i++) wrong += i < (n) ? visits[i] != 1 || !(condition) : visits[i];     \
    CHECK_EQUAL(wrong, 0);                                                                         \
    memset(visits, 0, sizeof visits);                                                              \
  } while (0)

static void at_size(int teams, int threads, int n) {
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)
  for (int i = 0; i < n; i++) VISIT(i);
  EXPECT(n, team_of[i] < teams && thread_of[i] < threads);

#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    dist_schedule(static, 70) schedule(static, 3)
  for (unsigned long i = 0; i < (unsigned long)n; i++) VISIT(i);
  EXPECT(n, team_of[i] == i / 70 % teams && thread_of[i] == i % 70 / 3 % threads);

#pragma omp target parallel for num_threads(threads) schedule(static)
  for (long i = n - 1; i >= 0; i--) VISIT(i);
  EXPECT(n, i == 0 || thread_of[i] <= thread_of[i - 1]);

#pragma omp target teams distribute num_teams(teams)
  for (unsigned i = 0; i < (unsigned)n; i++) VISIT(i);
  EXPECT(n, i == 0 || team_of[i] >= team_of[i - 1]);

  int last = -1;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    schedule(static, 2) lastprivate(last) map(last)
  for (int i = 0; i < n; i++) last = i;
  CHECK_EQUAL(last, n - 1);
}

// A reducing kernel is free to change the default schedule, but not one that looks the same.
static void explicit_chunks_in_a_reduction(void) {
  long sum = 0;
#pragma omp target teams distribute parallel for num_teams(7) dist_schedule(static, 128)           \
    reduction(+ : sum)
  for (int i = 0; i < N; i++) VISIT(i), sum += i;
  EXPECT(N, team_of[i] == i / 128 % 7);
  CHECK_EQUAL(sum, (long)N * (N - 1) / 2);
}

int main(void) {
  const int sizes[] = {1, 31, 33, 45, 1024};
  for (int k = 0; k < 5; k++) {
    at_size(1, sizes[k], 2000);
    at_size(3, sizes[k], 7);
  }
  at_size(1500, 33, N);
  explicit_chunks_in_a_reduction();
  return verdict();
}
