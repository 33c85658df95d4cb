// The counters of a collapsed nest that is not rectangular end as those of sequential loops do.
// RUN: %cc -O2 -Wno-pass-failed %s -o %t && %run %t
// RUN: %if cpu %{ %cc -O0 -g %s -o %t && %t && env OMP_TARGET_OFFLOAD=disabled %t on-host %}
// RUN: not %cc -DTABLE_OF_BOUNDS -c %s -o %t.o 2>&1 | FileCheck %s
#include "check.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

#define COMPARE(outer, construct, nest)                                                            \
  {                                                                                                \
    int i = -1, j = -1;                                                                            \
    long k = -1;                                                                                   \
    nest;                                                                                          \
    const long want[] = {i, j, k};                                                                 \
    i = j = k = -1;                                                                                \
    outer PRAGMA(omp construct collapse(3) lastprivate(i, j, k)) nest;                             \
    CHECK_EQUAL(i, want[0]);                                                                       \
    CHECK_EQUAL(j, want[1]);                                                                       \
    CHECK_EQUAL(k, want[2]);                                                                       \
  }

#define TARGET PRAGMA(omp target map(i, j, k))
#define SHAPE(nest) COMPARE(, target teams distribute parallel for num_teams(2), nest)

static void each_shape(int n, int step) {
  SHAPE(for (i = 0; i < 10; i++) for (j = 0; j < 10; j++) for (k = i; k < 12; k++));
  SHAPE(for (i = 0; i < n; i++) for (j = 0; j < i; j++) for (k = 0; k <= j; k++));
  SHAPE(for (i = 1; i < n; i += 2) for (j = 0; j != 2; ++j) for (k = i; 3 * i + n > k; k += step));
  SHAPE(for (i = n; i > 0; i--) for (j = 2 * i; j >= -3; j -= 2) for (k = n; k > j; k += -step));
  SHAPE(for (i = 0; i < n; i++) for (j = 0; j < 2; j++) for (k = 1; k < n - i + 3; k = 2 + k));
  // In the last rows the innermost loop is empty, or does not even start.
  SHAPE(for (i = 0; i < n; i++) for (j = 0; j < 2; j++) for (k = 2 * i; k < n; k++));
  SHAPE(for (i = 0; i < n; i++) for (j = i; j < n - 3; j++) for (k = 0; k < i + 2; k++));
}

#define NEST                                                                                       \
  for (i = 0; i < n; i++)                                                                          \
    for (j = i; j < n + 2; j++)                                                                    \
      for (k = 1; k < 2 * i; k += 3)

static void each_construct(int n) {
  COMPARE(, target parallel for schedule(dynamic), NEST);
  COMPARE(, target parallel for simd, NEST);
  COMPARE(, target parallel loop, NEST);
  COMPARE(, target simd, NEST);
  COMPARE(, target teams distribute num_teams(3), NEST);
  COMPARE(, target teams distribute simd num_teams(3), NEST);
  COMPARE(, target teams distribute parallel for simd num_teams(3), NEST);
  COMPARE(TARGET, simd, NEST);
  COMPARE(TARGET PRAGMA(omp parallel), for, NEST);
  COMPARE(TARGET, taskloop, NEST);
  COMPARE(, parallel for, NEST);
}

static void other_counters(int n) {
  unsigned narrow = 0;
  long offset = 0;
#pragma omp target map(narrow, offset)
  {
#pragma omp simd collapse(2)
    for (int i = 0; i < n; i++)
      for (narrow = 20; narrow > i + 1; narrow -= 2);

    double row[16], *p, *q;
#pragma omp parallel for collapse(2) lastprivate(q)
    for (p = row; p < row + n; p++)
      for (q = p; q < row + 11; q += 3);
    offset = q - row;
  }
  CHECK_EQUAL(narrow, 6);
  CHECK_EQUAL(offset, 12);
}

#ifdef TABLE_OF_BOUNDS
int last_column(const int *ends) {
  int k;
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 4; i++)
    for (k = 0; k < ends[i]; k++);
  // CHECK: ferry: error: {{.*}}final_counters.c:[[@LINE+1]]: {{.*}} wrong value in 'k'
#pragma omp parallel for collapse(2) lastprivate(k)
  for (int i = 0; i < 4; i++)
    for (k = 0; k < ends[i]; k++);
  return k;
}
#endif

int main(int argc, char **argv) {
  each_shape(7, 3);
  each_construct(7);
  other_counters(7);
  return argc > 1 ? failed_checks != 0 : verdict();
}
