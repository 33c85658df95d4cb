// A clause gives each thread its own copy of a global. Where clang would not, the build stops.
// RUN: %cc -O1 %s -o %t && %run %t
// RUN: not %cc -DBETWEEN_DIRECTIVES -c %s -o %t.o 2>&1 | FileCheck %s
#include "check.h"

int scratch = 5;
#pragma omp declare target(scratch)

#ifdef BETWEEN_DIRECTIVES
#pragma omp begin declare target
#endif
static int sum_of_squares(void) {
  int sum = 0;
  // CHECK: ferry: error: {{.*}}private_globals.c:[[@LINE+1]]: {{.*}} the global 'scratch' itself
#pragma omp parallel for private(scratch) reduction(+ : sum)
  for (int i = 0; i < 10; i++) scratch = i, sum += scratch * scratch;
  return sum;
}
#ifdef BETWEEN_DIRECTIVES
#pragma omp end declare target
#endif

int main(void) {
  int sum = 0, after = 0;
#pragma omp target map(sum, after)
  sum = sum_of_squares(), after = scratch;
  CHECK(sum == 285 && after == 5);
  return verdict();
}
