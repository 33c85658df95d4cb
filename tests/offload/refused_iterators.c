// An `iterator` that clang would ignore stops the build. One in `depend` works.
// REQUIRES: since-18
// DEFINE: %{refuses} = not %cc -fopenmp-version=52 -c -o %t.o %s 2>&1
// RUN: %{refuses} -DMAP | FileCheck %s --check-prefix=MAP
// RUN: %if since-22 %{ %{refuses} -DTO | FileCheck %s --check-prefix=TO %}
// RUN: %if since-22 %{ %{refuses} -DFROM | FileCheck %s --check-prefix=FROM %}
// RUN: %cc -fopenmp-version=52 %s -o %t && %run %t
#include "check.h"

// clang-format off
int main(void) {
  int a[8] = {0};
#if defined(MAP)
  // MAP: refused_iterators.c:[[@LINE+1]]: clang ignores `iterator` {{.*}} in a loop
#pragma omp target enter data map(iterator(i = 0 : 8), to : a[i])
#elif defined(TO)
  // TO: refused_iterators.c:[[@LINE+1]]: clang ignores `iterator`
#pragma omp target update to(iterator(i = 0 : 8) : a[i])
#elif defined(FROM)
  // FROM: refused_iterators.c:[[@LINE+1]]: clang ignores `iterator`
#pragma omp target update from(iterator(i = 0 : 8) : a[i])
#endif
#pragma omp target map(a) depend(iterator(i = 0 : 8), out : a[i])
  a[7] = !omp_is_initial_device();
  CHECK_EQUAL(a[7], 1);
  return verdict();
}
