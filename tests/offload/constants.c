// Constants lie in write-protected memory, and are mapped both ways by default.
// RUN: %cc -O2 -fPIC -shared -DLIBRARY %s -Wl,-soname,%basename_t.tmp.so -o %t.so
// RUN: %cc -O2 %s %t.so -Wl,-rpath,'$ORIGIN' -o %t && %run %t
enum { LARGE = 1 << 17 };

#ifdef LIBRARY
const int primes[4] = {2, 3, 5, 7};
const int *library_table(void) { return primes; }
#else
#include "check.h"

const int *library_table(void);

static const float weights[4] = {1, 2, 3, 4};
static const int large[LARGE] = {[LARGE - 1] = 9};
static const struct {
  const char *name; // needs relocation
  int value;
} relocated[2] = {{"one", 1}, {"two", 2}};

#pragma omp declare target
const int resident[4] = {5, 6, 7, 8};
#pragma omp end declare target

static void mapped_by_default(int one) {
  float sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 4; i++) sum += weights[(i + one) % 4];
  CHECK_EQUAL(sum, 10);

  static int results[2];
#pragma omp target
  results[0] = relocated[one].value, results[1] = large[LARGE - one];
  CHECK(results[0] == 2 && results[1] == 9);
}

static void of_a_library(int one) {
  const int *table = library_table();
  int got = 0;
#pragma omp target map(table[0 : 4], got)
  got = table[one];
  CHECK_EQUAL(got, 3);
}

static void updated(int one) {
  float *table = (float *)weights;
#pragma omp target data map(table[0 : 4])
  {
#pragma omp target update from(table[0 : 4])
#pragma omp target update from(table[0 : 2 : 2])
  }
  int got = 0;
#pragma omp target update to(resident)
#pragma omp target map(always, tofrom : resident) map(got)
  got = resident[one];
  CHECK_EQUAL(got, 6);
}

int main(int argc, char **argv) {
  mapped_by_default(argc);
  of_a_library(argc);
  updated(argc);
  return verdict();
}
#endif
