// Loops with reduction(inscan), whose prefixes and total start from the variable's first value.
// RUN: %cc -O2 -Wno-pass-failed %s -o %t && %run %t
// RUN: %cc -O0 -g %s -o %t.0 && %run %t.0
#include "check.h"

#include <complex.h>

enum { MOST = 150, TEAMS = 3, FIRST = 100, MANY = 1500000 };

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define NOINLINE __attribute__((noinline))

// Each adds 1, 2, 3 and so on to *sum, and leaves the prefixes in `seen`.
#define SCANS(name, ...)                                                                           \
  NOINLINE static void name##_inclusive(int count, int *seen, int *sum) {                          \
    int x = *sum;                                                                                  \
    __VA_ARGS__                                                                                    \
    for (int i = 0; i < count; i++) {                                                              \
      x += i + 1;                                                                                  \
      PRAGMA(omp scan inclusive(x))                                                                \
      seen[i] = x - (i + 1);                                                                       \
    }                                                                                              \
    *sum = x;                                                                                      \
  }                                                                                                \
  NOINLINE static void name##_exclusive(int count, int *seen, int *sum) {                          \
    int x = *sum;                                                                                  \
    __VA_ARGS__                                                                                    \
    for (int i = 0; i < count; i++) {                                                              \
      seen[i] = x;                                                                                 \
      PRAGMA(omp scan exclusive(x))                                                                \
      x += i + 1;                                                                                  \
    }                                                                                              \
    *sum = x;                                                                                      \
  }

SCANS(combined, PRAGMA(omp parallel for reduction(inscan, + : x) num_threads(5)))
SCANS(with_simd, PRAGMA(omp parallel for simd reduction(inscan, + : x) num_threads(5)))
SCANS(separate, PRAGMA(omp parallel num_threads(5)) PRAGMA(omp for reduction(inscan, + : x)))
SCANS(unawaited,
      PRAGMA(omp parallel num_threads(5)) PRAGMA(omp for simd reduction(inscan, + : x) nowait))
SCANS(simd, PRAGMA(omp simd reduction(inscan, + : x)))

static int errors_in(int count, const int *seen, int sum) {
  int errors = 0, want = FIRST;
  for (int i = 0; i < count; want += ++i) errors += seen[i] != want;
  return errors + (sum != want);
}

#define COUNT_ERRORS(scan) (sum = FIRST, scan(count, seen, &sum), errors_in(count, seen, sum))
#define BOTH(name)                                                                                 \
  (errors += COUNT_ERRORS(name##_inclusive), errors += COUNT_ERRORS(name##_exclusive))

static int errors_of_each_form(int count) {
  int seen[MOST], sum, errors = 0;
  BOTH(combined), BOTH(with_simd), BOTH(separate), BOTH(unawaited), BOTH(simd);
  return errors;
}

static void forms(void) {
  const int counts[] = {-3, 0, 1, 2, MOST};
  int errors = 0;
#pragma omp target teams distribute num_teams(TEAMS) reduction(+ : errors)
  for (int i = 0; i < 5; i++) errors += errors_of_each_form(counts[i]);
  CHECK_EQUAL(errors, 0);
#pragma omp target parallel num_threads(3) reduction(+ : errors)
  {
    int seen[MOST], sum, count = 7 + omp_get_thread_num();
    BOTH(combined), BOTH(separate);
  }
  CHECK_EQUAL(errors, 0);
  for (int i = 0; i < 5; i++) CHECK_EQUAL(errors_of_each_form(counts[i]), 0);
}

static void scan_in_region(int *seen, int *sum) {
#pragma omp for reduction(inscan, + : sum[0])
  for (int i = 0; i < MOST; i++) {
    seen[i] = sum[0];
#pragma omp scan exclusive(sum[0])
    sum[0] += i + 1;
  }
}

static void orphaned(void) {
  int errors = 0;
#pragma omp target teams num_teams(TEAMS) reduction(+ : errors)
  {
    int seen[MOST], sum = FIRST;
    scan_in_region(seen, &sum);
    errors += errors_in(MOST, seen, sum);
    sum = FIRST;
#pragma omp parallel
    scan_in_region(seen, &sum);
    errors += errors_in(MOST, seen, sum);
  }
  CHECK_EQUAL(errors, 0);
}

static void several_variables(void) {
  double complex z = 1 + 2 * I, z_seen[4];
  char most = 2, most_seen[4];
  _Bool all = 0, all_seen[4];
#pragma omp target map(z, most, all)
#pragma omp parallel
#pragma omp for reduction(inscan, + : z) reduction(inscan, max : most) reduction(inscan, && : all)
  for (int i = 0; i < 4; i++) {
    z_seen[i] = z, most_seen[i] = most, all_seen[i] = all;
#pragma omp scan exclusive(z, most, all)
    z += I, most = (char)(i > most ? i : most), all = all && i < 9;
  }
  CHECK(z == 1 + 6 * I && z_seen[0] == 1 + 2 * I && z_seen[3] == 1 + 5 * I);
  CHECK(most == 3 && most_seen[0] == 2 && most_seen[3] == 2);
  CHECK(!all && !all_seen[0] && !all_seen[3]);
}

// clang counts these iterations without a sign.
static void reversed_bounds(int low, int high) {
  long x = FIRST, seen = 0;
#pragma omp target map(x, seen)
#pragma omp parallel for reduction(inscan, + : x) firstprivate(low)
  for (int i = low; i < high; i += 3) {
    x += i;
#pragma omp scan inclusive(x)
    seen = x;
  }
  CHECK(x == FIRST && seen == 0);
}

// NVIDIA's code may have no section of variable length.
static void section_on_host(int length) {
  int sums[4] = {1, 2, 3, 4}, seen[9], *p = sums;
#pragma omp parallel for reduction(inscan, + : p[1 : length])
  for (int i = 0; i < 9; i++) {
    seen[i] = p[2];
#pragma omp scan exclusive(p[1 : length])
    p[1] += 1, p[2] += 10;
  }
  CHECK(sums[0] == 1 && sums[1] == 11 && sums[2] == 93 && sums[3] == 4);
  CHECK(seen[0] == 3 && seen[8] == 83);
}

static void more_than_a_stack_holds(int count) {
  long x = FIRST, middle = 0;
#pragma omp parallel for reduction(inscan, + : x)
  for (int i = 0; i < count; i++) {
    x += 1;
#pragma omp scan inclusive(x)
    if (i == count / 2) middle = x;
  }
  CHECK(x == FIRST + count && middle == FIRST + count / 2 + 1);
}

int main(void) {
  forms();
  orphaned();
  several_variables();
  reversed_bounds(50, 10);
  section_on_host(2);
  more_than_a_stack_holds(MANY);
  return verdict();
}
