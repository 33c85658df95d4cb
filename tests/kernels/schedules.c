// Every schedule runs each iteration once and yields the last one's value, in teams of any size.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %if host-threads %{ %run env OMP_NUM_THREADS=1 %t && %run env OMP_NUM_THREADS=5 %t %}
#include "check.h"

enum { MOST = 150 };
static int visits[MOST];

static void check_visits(const char *loop, int n, int last) {
  for (int i = 0; i < MOST; i++) {
    check_at(loop, n, "a count of visits", visits[i], i < n);
    visits[i] = 0;
  }
  if (n) check_at(loop, n, "the last value", last, n - 1);
}

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define WORKSHARING(Index, ...)                                                                    \
  PRAGMA(omp target parallel for __VA_ARGS__ num_threads(threads) lastprivate(last)                \
             map(visits, last))                                                                    \
  for (Index i = 0; i < (Index)n; i++) visits[i]++, last = (int)i;                                 \
  check_visits(#__VA_ARGS__, n, last)
#define COMBINED(Index, ...)                                                                       \
  PRAGMA(omp target teams distribute parallel for __VA_ARGS__ map(visits))                         \
  for (Index i = 0; i < (Index)n; i++) visits[i]++;                                                \
  check_visits(#__VA_ARGS__, n, n - 1)

static void worksharing_loops(int n, int threads, int chunk) {
  int last = -1;
  WORKSHARING(int, schedule(simd : static, 8));
  WORKSHARING(unsigned, schedule(monotonic, simd : static, chunk));
  WORKSHARING(long, schedule(static, chunk));
  WORKSHARING(int, schedule(dynamic));
  WORKSHARING(unsigned long, schedule(nonmonotonic : guided, chunk));
  WORKSHARING(unsigned, schedule(simd : runtime));
  WORKSHARING(int, schedule(static, chunk) ordered);
}

static void combined_loops(int n, int teams, int threads, int chunk) {
  COMBINED(int, schedule(static, 1));
  COMBINED(int, schedule(static, 1) num_teams(teams) thread_limit(threads));
  COMBINED(int, schedule(simd : static, 1) num_teams(teams) thread_limit(threads));
  COMBINED(unsigned, schedule(static, 1) num_threads(threads) dist_schedule(static, chunk));
  COMBINED(long, schedule(simd : static, 4) num_teams(teams) dist_schedule(static, chunk));
  COMBINED(int, schedule(dynamic, chunk) num_teams(teams) thread_limit(threads));
}

// A thread that has run the last iteration must not go on to an earlier one.
static void lastprivate_of_many_dynamic_loops(void) {
  int wrong = 0;
#pragma omp target teams distribute num_teams(1) thread_limit(4) reduction(+ : wrong)
  for (int i = 0; i < 300; i++) {
    int last = -1;
#pragma omp parallel for schedule(dynamic) lastprivate(last)
    for (int j = 0; j < 2 + i % 40; j++) last = j;
    wrong += last != 1 + i % 40;
  }
  CHECK_EQUAL(wrong, 0);
}

static void static_one_elsewhere_than_on_the_initial_thread(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    int n = MOST;
    COMBINED(int, schedule(static, 1) num_teams(128) thread_limit(128));
  }
#pragma omp target teams distribute parallel for schedule(static, 1) map(visits) nowait
  for (int i = 0; i < MOST; i++) visits[i]++;
#pragma omp taskwait
  check_visits("nowait", MOST, MOST - 1);
}

static void static_one_on_the_host(void) {
#pragma omp target teams distribute parallel for schedule(static, 1) num_teams(7) if (target : 0)
  for (int i = 0; i < MOST; i++) visits[i]++;
  check_visits("host", MOST, MOST - 1);
#pragma omp target teams distribute parallel for simd schedule(simd : static, 1) if (target : 0)
  for (long i = 0; i < MOST; i++) visits[i]++;
  check_visits("host, simd", MOST, MOST - 1);
}

int main(void) {
  const int shapes[][4] = {{0, 2, 2, 3}, {2, 5, 3, 1}, {MOST, 1, 1, 7}, {97, 3, 4, 1000}};
  for (int k = 0; k < 4; k++) {
    worksharing_loops(shapes[k][0], shapes[k][2], shapes[k][3]);
    combined_loops(shapes[k][0], shapes[k][1], shapes[k][2], shapes[k][3]);
  }
  lastprivate_of_many_dynamic_loops();
  static_one_elsewhere_than_on_the_initial_thread();
  static_one_on_the_host();
  return verdict();
}
