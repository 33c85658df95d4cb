// A fault among queued kernels names the one that caused it, however it comes to light.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

static int a[1];

// One of the three kernels faults in the step `when`.
static inline void steps(int culprit, int when, int count) {
  for (int step = 0; step < count; step++) {
    int now = step == when ? culprit : 0;
#line 101
#pragma omp target
    if (a[0]++, now == 1) __builtin_trap();
#line 201
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 1000; i++)
      if (now == 2 && i == 999) a[(long)now << 40] = 1;
#line 301
#pragma omp target
    if (a[0]++, now == 3) abort();
  }
}

#define CASE(name, culprit, when, count)                                                           \
  static void name(void) { _Pragma("omp target data map(a)") steps(culprit, when, count); }
CASE(first, 1, 0, 3)
CASE(in_the_middle, 2, 1, 3)
CASE(last, 3, 2, 3)
CASE(first_again, 1, 2, 3)
CASE(in_a_long_run, 2, 2500, 3000)

static void before_a_reduction(void) {
  int sum = 0;
#pragma omp target enter data map(to : a)
  steps(3, 0, 1);
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 1000; i++) sum += a[0];
}

// Thousands of threads fault with their first instruction.
static inline void at_once(long offset) {
  for (int step = 0; step < 3; step++) {
    long now = step == 2 ? offset : 0;
#pragma omp target
    a[0]++;
#line 401
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 1 << 16; i++)
      if (now) a[now] = i;
  }
}
static void all_threads(void) { _Pragma("omp target data map(a)") at_once(1L << 41); }

int main(int argc, char **argv) {
  CHECK_ABORTS(first, "faults.c:101|, on device 0");
  CHECK_ABORTS(in_the_middle, "faults.c:201");
  CHECK_ABORTS(last, "faults.c:301|it called abort");
  CHECK_ABORTS(first_again, "faults.c:101");
  CHECK_ABORTS(in_a_long_run, "faults.c:201");
  CHECK_ABORTS(all_threads, "faults.c:401");
  CHECK_ABORTS(before_a_reduction, "faults.c:301|it called abort");
  char message[4096];
  run_case("in_the_middle", message, sizeof message);
  const char *name = strstr(message, "the kernel in");
  CHECK(name && !strstr(name + 1, "the kernel in"));
  return verdict();
}
