// A program's own functions with variable arguments, of every class and alignment.
// clang 18 cannot read a struct among them on AMD.
// UNSUPPORTED: clang-18 && (amd || sim64)
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

#include <stdarg.h>

typedef struct {
  char tag;
  double weight;
} Pair;

static double add_list(const char *kinds, va_list list) {
  double sum = 0;
  for (; *kinds; kinds++) {
    if (*kinds == 'i') sum += va_arg(list, int);
    if (*kinds == 'l') sum += (double)va_arg(list, long);
    if (*kinds == 'd') sum += va_arg(list, double);
    if (*kinds == 'p') sum += *va_arg(list, const int *);
    if (*kinds == 's') {
      Pair pair = va_arg(list, Pair);
      sum += pair.tag * pair.weight;
    }
  }
  return sum;
}

__attribute__((noinline)) static double add_twice(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double sum = add_list(kinds, list) + add_list(kinds, copy);
  va_end(copy);
  va_end(list);
  return sum;
}

int main(void) {
  enum { THREADS = 5 };
  double sums[THREADS];
#pragma omp target parallel for map(from : sums)
  for (int i = 0; i < THREADS; i++)
    sums[i] = add_twice("") + add_twice("idilsp", i, 0.5F, (char)3, 1L << 40, (Pair){4, 0.25}, &i);
  for (int i = 0; i < THREADS; i++) CHECK_EQUAL(sums[i], 2 * (2 * i + 4.5 + (1L << 40)));
  return verdict();
}
