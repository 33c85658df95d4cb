// A pointer that is firstprivate and lastprivate may move, but may not be given another target.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: not %cc -c -DLAST='p = other + 1' %s -o %t.o 2>&1 | FileCheck %s
// RUN: %if cpu %{ not %cc -c -DLAST='p = 0' %s -o %t.o 2>&1 | FileCheck %s %}
// RUN: %if cpu %{ not %cc -c -DLAST='*&p = other' %s -o %t.o 2>&1 | FileCheck %s %}
#include "check.h"

#ifndef LAST
#define LAST p++, p += 2, p = n ? &p[3] : 1 + p
#endif

enum { N = 40 };

int main(void) {
  int cells[N] = {0}, other[N] = {0}, *p = cells, n = N;
#pragma omp target parallel for firstprivate(p) lastprivate(p) map(p[0 : N], other)
  for (int i = 0; i < n; i++)
    // CHECK: error: {{.*}}.c:[[@LINE+1]]: 'p' is firstprivate and lastprivate, {{.*}} an index
    if (i == n - 1) LAST;
  CHECK(p == cells + 6);

  long index = 0;
#pragma omp target parallel for firstprivate(index) lastprivate(index) map(other)
  for (int i = 0; i < n; i++)
    if (i == n - 1) index = &other[1] - other;
  CHECK_EQUAL(index, 1);

  // A pointer that is itself mapped is copied as it is.
#pragma omp target parallel for firstprivate(p) lastprivate(p) map(tofrom : p)
  for (int i = 0; i < n; i++)
    if (i == n - 1) p = NULL;
  CHECK(p == NULL);
  return verdict();
}
