// The device runtime vanishes from a plain loop, even beside a kernel that needs all of it.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc -O3 %s -o program -Wl,--save-temps -Xoffload-linker --save-temps
// RUN: cat program*.s | FileCheck %s --implicit-check-not=fence.acq_rel.sys
//
// CHECK-LABEL: .entry {{.*}}_triad_l
// CHECK-NOT: {{\.local|\.shared|call|bar\.|barrier}}
// CHECK: ret;
#include <omp.h>

void triad(long n, double *a, const double *b, const double *c) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < n; i++) a[i] = b[i] + 3 * c[i];
}

int main(void) {
  int sum = 0;
#pragma omp target teams distribute reduction(+ : sum)
  for (int row = 0; row < 100; row++) {
#pragma omp parallel num_threads(row + 1) reduction(+ : sum)
    sum += omp_get_thread_num();
  }
  return sum;
}
