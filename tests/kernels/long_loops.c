// Loops whose 32-bit counters come near their limit. Only a GPU has the time for all of them.
// RUN: %cc -O2 %if nvidia || amd %{ -DALL %} %s -o %t && %run %t
// UNSUPPORTED: sim64 || (!since-22 && sim)
#include "check.h"

#include <limits.h>

// Marks every 2^20th iteration. A counter that has wrapped meets a mark again, or leaves the range.
#define VISIT(i, n)                                                                                \
  if (((unsigned)(i) & 0xfffff) == 0 &&                                                            \
      ((unsigned)(i) >= (unsigned)(n) || marks[(unsigned)(i) >> 20]++))                            \
  __builtin_trap()

static char marks[4096];

static void check_marks(unsigned count) {
  for (unsigned i = 0; i < sizeof marks; i++) CHECK_EQUAL(marks[i], i <= (count - 1) >> 20);
  memset(marks, 0, sizeof marks);
}

static void at_the_limit(int most, unsigned most_unsigned) {
#pragma omp target teams distribute parallel for map(marks)
  for (int i = 0; i < most; i++) VISIT(i, most);
  check_marks(most);
#pragma omp target teams distribute parallel for map(marks) num_teams(100)
  for (unsigned i = 0; i < most_unsigned; i++) VISIT(i, most_unsigned);
  check_marks(most_unsigned);
#pragma omp target teams distribute parallel for dist_schedule(static, 256) map(marks)
  for (int i = 0; i < most; i++) VISIT(i, most);
  check_marks(most);
#pragma omp target teams distribute parallel for schedule(static, 1000) map(marks)
  for (unsigned i = 0; i < most_unsigned; i++) VISIT(i, most_unsigned);
  check_marks(most_unsigned);
}

int main(int argc, char **argv) {
  int n = 1500000000 + argc;
#pragma omp target teams distribute parallel for dist_schedule(static, 15000000) num_teams(50)     \
    thread_limit(1) map(marks)
  for (int i = 0; i < n; i++) VISIT(i, n);
  check_marks(n);
#ifdef ALL
  at_the_limit(INT_MAX + 1L - argc, UINT_MAX + 1L - argc);
#endif
  return verdict();
}
