// Each combined form of `masked taskloop` runs its iterations once, on the device and on the host.
// RUN: %cxx -O2 %s -o %t && %run %t
// RUN: %cxx -O0 -g %s -o %t.0 && %run %t.0
#include "check.h"

enum { COUNT = 37, SUM = COUNT * (COUNT - 1) / 2, FORMS = 4 };

template <class Number> static void add_up(Number *sums) {
  Number plain = 0, simd = 0, parallel = 0, parallel_simd = 0;
#pragma omp parallel num_threads(3)
  {
#pragma omp masked taskloop reduction(+ : plain) filter(0)
    for (int i = 0; i < COUNT; i++) plain += i;
#pragma omp masked taskloop simd reduction(+ : simd) grainsize(4)
    for (int i = 0; i < COUNT; i++) simd += i;
  }
#pragma omp parallel masked taskloop reduction(+ : parallel) num_threads(3) num_tasks(5)
  for (int i = 0; i < COUNT; i++) parallel += i;
#pragma omp parallel masked taskloop simd reduction(+ : parallel_simd)
  for (int i = 0; i < COUNT; i++) parallel_simd += i;
  sums[0] = plain, sums[1] = simd, sums[2] = parallel, sums[3] = parallel_simd;
}

int main() {
  long on_host[FORMS], on_device[FORMS];
  add_up(on_host);
#pragma omp target map(from : on_device)
  add_up(on_device);
  for (int form = 0; form < FORMS; form++) {
    CHECK_EQUAL(on_host[form], SUM);
    CHECK_EQUAL(on_device[form], SUM);
  }
  return verdict();
}
