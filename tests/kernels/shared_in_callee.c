// A function that two kernels call, and that stays a call, finds each team's shared variable.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 -g %s -o %t.0 && %run %t.0
// RUN: %if sim64 && has-clang-19 %{ %cc --compiler=clang-19 -O2 %s -o %t && %run %t %}
#include "check.h"

#pragma omp begin declare target
__attribute__((loader_uninitialized)) static int common, extra;
#pragma omp allocate(common, extra) allocator(omp_pteam_mem_alloc)

__attribute__((noinline)) static void set_common(int value) { common = value; }
__attribute__((noinline)) static void set_extra(int value) { extra = value; }
#pragma omp end declare target

int main(void) {
  int a = 0, b = 0, c = 0;
#pragma omp target map(a)
  set_common(1), a = common;
#pragma omp target map(b)
  set_common(2), set_extra(3), b = common + extra;
#pragma omp target map(c)
  set_extra(4), c = extra;
  CHECK_EQUAL(a, 1);
  CHECK_EQUAL(b, 5);
  CHECK_EQUAL(c, 4);
  return verdict();
}
