// What the optimizer leaves of a file's objects before the link sees them: a call through a pointer
// that it has made direct, and a shared variable that holds its own address.
// RUN: %cxx -O2 %s -o %t && %run %t
#include "check.h"

struct Ring {
  Ring *next = this;
  int value = 0;
};

static int twice(int n) { return 2 * n; }
static int apply(int (*function)(int), int n) { return function(n); }

int main(int argc, char **argv) {
  int sum = 0;
#pragma omp target map(sum)
  {
    Ring ring;
#pragma omp parallel for
    for (int i = 0; i < 10; i++) {
#pragma omp atomic
      ring.next->value += apply(twice, i + argc);
    }
    sum = ring.value;
  }
  CHECK_EQUAL(sum, 110);
  return verdict();
}
