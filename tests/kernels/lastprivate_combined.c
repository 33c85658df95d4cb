// On a combined target construct, lastprivate and linear imply map(tofrom).
// RUN: %cc -O2 -Wno-pass-failed %s -o %t && %run %t
// RUN: %if !sim64 %{ %cc -O2 -g -Wno-pass-failed %s -o %t.g && %run %t.g %}
// RUN: %if cpu %{ env OMP_TARGET_OFFLOAD=disabled %t on-host %}
// RUN: %if cpu %{ %cc -fopenmp-offload-mandatory -DSCALARS_ONLY %s -o %t && %t %}
// RUN: %if !sim64 %{ %cc -O0 -g -DSCALARS_ONLY %s -o %t.0 && %run %t.0 %}
#include "check.h"

static int global = -1;

static void each_nesting(int n) {
  int last = -1;
  double real = 0;
  _Bool is_odd = 0;
#pragma omp target teams distribute parallel for num_teams(2)                                      \
    lastprivate(last, real, is_odd, global)
  for (int i = 0; i < n; i++) last = i, real = i / 2.0, is_odd = i % 2, global = -i;
  CHECK(last == n - 1 && real == (n - 1) / 2.0 && is_odd && global == 1 - n);

  short step = 1;
  long sum = 5;
#pragma omp target parallel for schedule(monotonic : dynamic, 7) linear(step : 2)                  \
    firstprivate(sum) lastprivate(sum)
  for (int i = 0; i < n; i++) {
    if (i == n - 1) sum += step;
    step += 2;
  }
  CHECK(step == 1 + 2 * n && sum == 4 + 2 * n);

  int i = -1;
#pragma omp target simd lastprivate(i, last)
  for (i = 0; i < n; i++) last = 2 * i;
  CHECK(i == n && last == 2 * n - 2);
}

#ifndef SCALARS_ONLY
static void shared_with_a_team(int n) {
  int last = -1;
#pragma omp target teams distribute num_teams(2) thread_limit(32) lastprivate(last)
  for (int i = 0; i < n; i++) {
#pragma omp parallel
#pragma omp masked
    last = i;
  }
  CHECK_EQUAL(last, n - 1);
}

static void in_a_task_or_on_the_host(int n) {
  int last = -1;
#pragma omp target parallel for lastprivate(last) nowait
  for (int i = 0; i < n; i++) last = i;
#pragma omp taskwait
  CHECK_EQUAL(last, n - 1);
#pragma omp target parallel for lastprivate(last) if (n < 0)
  for (int i = 0; i < n; i++) last = -i;
  CHECK_EQUAL(last, 1 - n);
}

static void counters(int n) {
  int i = -1, sum = 0;
#pragma omp target teams distribute parallel for lastprivate(i)
  for (i = 0; i < n; i += 3) {
  }
  CHECK_EQUAL(i, (n + 2) / 3 * 3);
#pragma omp target teams distribute parallel for simd lastprivate(i)
  for (i = 0; i < n; i++) {
  }
  CHECK_EQUAL(i, n);
#pragma omp target parallel for simd reduction(+ : sum)
  for (i = 0; i < n; i++) sum++;
#pragma omp target simd nowait
  for (i = 0; i < n; i++) {
  }
  i = 7;
#pragma omp taskwait
  CHECK(sum == n && i == 7);
}

static void other_types(int n) {
  char *pointer = NULL;
  _Complex float z = 0;
  __int128 wide = 0;
#pragma omp target parallel for lastprivate(pointer, z, wide)
  for (int i = 0; i < n; i++) pointer = (char *)(long)i, z = i, wide = i;
  CHECK((long)pointer == n - 1 && z == n - 1 && wide == n - 1);
}

static void others_stay_firstprivate(int n) {
  int kept = -1, cells[4] = {0}, *cursor = cells;
#pragma omp target
#pragma omp simd lastprivate(kept)
  for (int i = 0; i < n; i++) kept = i;
#pragma omp target teams distribute num_teams(1)
  for (int i = 0; i < n; i++) kept = i;
#pragma omp target simd linear(cursor) map(cells)
  for (int i = 0; i < 4; i++) *cursor++ = i;
  CHECK(kept == -1 && cells[3] == 3);
}
#endif

int main(int argc, char **argv) {
  each_nesting(100);
#ifndef SCALARS_ONLY
  shared_with_a_team(4);
  in_a_task_or_on_the_host(100);
  counters(100);
  other_types(100);
  others_stay_firstprivate(100);
#endif
  return argc > 1 ? failed_checks != 0 : verdict();
}
