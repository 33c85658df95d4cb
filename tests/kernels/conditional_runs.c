// Each run of a construct with lastprivate(conditional:) finds its own last assignment.
// RUN: %cc -O2 -Wno-pass-failed %s -o %t && %run %t
// RUN: %cc -O0 -g %s -o %t.0 && %run %t.0
// RUN: %if !since-22 %{ not %cc -DNESTED -c %s -o %t.o 2>&1 | grep "conditional_runs.c:[0-9]*: .* nested region" %}
#include "check.h"

#include <complex.h>

enum { N = 40, RUNS = 6, UNSET = -1 };

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define NOINLINE __attribute__((noinline))

// Each assigns in the iterations up to `last`.
#define LOOP(name, ...)                                                                            \
  NOINLINE static int name(int last) {                                                             \
    int x = UNSET;                                                                                 \
    __VA_ARGS__                                                                                    \
    for (int i = 0; i < N; i++)                                                                    \
      if (i <= last) x = i;                                                                        \
    return x;                                                                                      \
  }

LOOP(combined, PRAGMA(omp parallel for lastprivate(conditional : x) num_threads(5)))
LOOP(with_simd, PRAGMA(omp parallel for simd lastprivate(conditional : x) num_threads(5)))
LOOP(separate, PRAGMA(omp parallel num_threads(5))
                   PRAGMA(omp for lastprivate(conditional : x) schedule(guided, 3) nowait))
LOOP(simd, PRAGMA(omp simd lastprivate(conditional : x)))

static int errors_in_sections(int last) {
  double complex z = UNSET;
  _Bool is_odd = 1;
  long plain = 0;
#pragma omp parallel sections lastprivate(conditional : z, is_odd) lastprivate(plain) num_threads(2)
  {
    if (last >= 0) z = 1 + I, is_odd = 1;
#pragma omp section
    if (last >= 10) z = 2 + 3 * I, is_odd = 0;
#pragma omp section
    plain = 7;
  }
  double complex want = last >= 10 ? 2 + 3 * I : last >= 0 ? 1 + I : UNSET;
  return (z != want) + (is_odd != (last < 10)) + (plain != 7);
}

static int errors_in_repeated_loop(void) {
  int x = UNSET, errors = 0;
#pragma omp parallel num_threads(3) reduction(+ : errors)
  for (int last = 9; last >= 0; last -= 3) {
#pragma omp for lastprivate(conditional : x)
    for (long i = 0; i < N; i++)
      if (i <= last) x = (int)i;
    errors += x != last;
#pragma omp barrier
  }
  return errors;
}

static int errors_with_inner_constructs(int last) {
  int x = UNSET, table[N], *pointer = NULL;
  float part = UNSET;
#pragma omp parallel for lastprivate(conditional : x, pointer, part) firstprivate(part)            \
    num_threads(3) schedule(static, 1)
  for (int i = 0; i < N; i++) {
    if (i <= last) pointer = &table[i], part = (float)i;
#if __clang_major__ >= 22 || defined NESTED
#pragma omp parallel num_threads(1)
#endif
    if (i <= last) x = i;
  }
  return (x != last) + (pointer != (last < 0 ? NULL : &table[last])) + (part != (float)last);
}

// Later runs stop earlier, and the last assigns nothing.
NOINLINE static int errors_in_run(int run) {
  int last = UNSET + 7 * (RUNS - 1 - run);
  return (combined(last) != last) + (with_simd(last) != last) + (separate(last) != last) +
         (simd(last) != last) + errors_in_sections(last) + errors_in_repeated_loop() +
         errors_with_inner_constructs(last);
}

int main(void) {
  int errors = 0;
#pragma omp target teams distribute num_teams(3) reduction(+ : errors)
  for (int run = 0; run < RUNS; run++) errors += errors_in_run(run);
  CHECK_EQUAL(errors, 0);
#pragma omp target parallel for num_threads(RUNS) reduction(+ : errors)
  for (int run = 0; run < RUNS; run++) errors += errors_in_run(run);
  CHECK_EQUAL(errors, 0);
  for (int run = 0; run < RUNS; run++) CHECK_EQUAL(errors_in_run(run), 0);
  return verdict();
}
