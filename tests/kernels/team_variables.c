// A team has one copy of its private, firstprivate and reduction variables, in every kind of
// kernel.
// RUN: %cc -O2 %s -o %t -lm && %run %t
// RUN: %cc -O0 %s -o %t.0 -lm && %run %t.0
#include "check.h"

enum { N = 300 };

static void scan(int n) {
  static long sums[N];
  long run = 0, last = -1;
#pragma omp target map(sums, run)
#pragma omp parallel for reduction(inscan, + : run)
  for (int i = 0; i < n; i++) {
    run += i;
#pragma omp scan inclusive(run)
    sums[i] = run;
  }
  for (int i = 0; i < n; i++) CHECK_EQUAL(sums[i], i * (i + 1) / 2.);
#pragma omp target map(last)
#pragma omp parallel for lastprivate(conditional : last)
  for (int i = 0; i < n; i++)
    if (i % 70 == 3) last = i;
  CHECK_EQUAL(last, 283);
}

static void private_copies(void) {
  int base[4] = {1, 2, 3, 4}, tile[8], flag = 0, wrong = 0;
#pragma omp target teams num_teams(3) firstprivate(base) private(tile) map(wrong)
#pragma omp parallel num_threads(8)
  {
#pragma omp single
    base[0] = 100;
#pragma omp for
    for (int i = 0; i < 8; i++) tile[i] = 1000 + i;
#pragma omp atomic
    wrong += base[0] + base[3] != 104 || tile[0] + tile[7] != 2007;
  }
#pragma omp target map(wrong)
#pragma omp parallel num_threads(8)
  {
#pragma omp single
    flag = 7;
#pragma omp atomic
    wrong += flag != 7;
  }
  CHECK_EQUAL(wrong, 0);
}

static void reduction_copies(void) {
  long by_atomic = 0, by_loop = 0, by_tasks = 0;
#pragma omp target teams num_teams(3) reduction(+ : by_atomic)
#pragma omp distribute parallel for
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    by_atomic++;
  }
#pragma omp target teams num_teams(3) reduction(+ : by_loop)
#pragma omp parallel
#pragma omp for reduction(+ : by_loop)
  for (int i = 0; i < N; i++) by_loop += omp_get_team_num() == 0;
#pragma omp target parallel num_threads(8) reduction(task, + : by_tasks) map(by_tasks)
#pragma omp single
  for (int i = 0; i < N; i++) {
#pragma omp task in_reduction(+ : by_tasks)
    by_tasks++;
  }
  CHECK_EQUAL(by_atomic, N);
  CHECK_EQUAL(by_loop, N);
  CHECK_EQUAL(by_tasks, N);
}

static void last_of_several_chunks(void) {
  int last = -1;
#pragma omp target teams distribute parallel for num_teams(1) dist_schedule(static, 3)             \
    lastprivate(last) map(last)
  for (int i = 0; i < 8; i++) last = i;
  CHECK_EQUAL(last, 7);
}

#pragma omp declare target
static int twice(int x) { return 2 * x; }
#pragma omp end declare target

static void function_pointer_between_kernels(void) {
  int (*function)(int) = NULL, got = 0;
#pragma omp target map(from : function)
  function = twice;
#pragma omp target map(from : got) map(to : function)
  got = function(21);
  CHECK_EQUAL(got, 42);
}

int main(int argc, char **argv) {
  scan(N + 1 - argc);
  private_copies();
  reduction_copies();
  last_of_several_chunks();
  function_pointer_between_kernels();
  return verdict();
}
