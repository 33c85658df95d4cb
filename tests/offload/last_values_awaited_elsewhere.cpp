// What a nowait construct names in a lastprivate or linear clause comes back, whoever waits for it.
// RUN: %cxx -O2 -Wno-pass-failed %s -o %t && %run %t
// RUN: %if cpu %{ env OMP_TARGET_OFFLOAD=disabled %t on-host %}
// RUN: %if cpu %{ %cxx -g %s -o %t && %t %}
#include "check.h"

enum { N = 40 };

int named = -1, unnamed = -1, *cursor;

static void count_globals(int n) {
#pragma omp target simd collapse(2) lastprivate(named) nowait
  for (named = 0; named < n; named++)
    for (unnamed = 0; unnamed < n; unnamed++) {
    }
}

template <class Counter> static void count(Counter &i, Counter first, int n) {
#pragma omp target teams distribute parallel for simd linear(i) nowait
  for (i = first; i < first + n; i++) {
  }
}

static void fill(int *&p, int n) {
#pragma omp target simd linear(p) map(p[0 : n]) nowait
  for (int i = 0; i < n; i++) *p++ = i;
}

template <class Type> static __attribute__((noinline)) Type awaited(const Type *value) {
#pragma omp taskwait
  return *value;
}

static void count_locals(int n) {
  int i = -1;
#pragma omp target simd lastprivate(i) nowait
  for (i = 0; i < n; i++) {
  }
  CHECK_EQUAL(awaited(&i), n);

  [&] {
#pragma omp target parallel for simd lastprivate(i) nowait
    for (i = 0; i < 2 * n; i++) {
    }
  }();
  CHECK_EQUAL(awaited(&i), 2 * n);

  int cells[N], *p = cells;
#pragma omp target simd linear(p) map(p[0 : n]) nowait
  for (int j = 0; j < n; j++) *p++ = j;
  CHECK(awaited(&p) == cells + n);
}

int main(int argc, char **argv) {
  int cells[N];
  long wide = -1;
  char *text = nullptr;
  cursor = cells;
  count_globals(N);
  count(wide, 2L, N);
  count(text, (char *)64, N);
  fill(cursor, N);
#pragma omp taskwait
  CHECK_EQUAL(named, N);
  CHECK_EQUAL(unnamed, -1);
  CHECK_EQUAL(wide, N + 2);
  CHECK(text == (char *)64 + N);
  CHECK(cursor == cells + N && cells[N - 1] == N - 1);
  count_locals(N);
  return argc > 1 ? failed_checks != 0 : verdict();
}
