// Keeps argv[1] (default 1e5) separate mappings live, runs 1e4 kernels, then unmaps all.
// Right: right values, nothing left mapped, time near linear in the count; exit 0.
// RUN: %cc -O2 %s -o %t && %run env OMP_TARGET_OFFLOAD=mandatory %t
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  long n = argc > 1 ? atol(argv[1]) : 100000, sum = 0, left = 0;
  long *a = calloc(2 * n, sizeof *a);
  double t0 = omp_get_wtime();
  for (long i = 0; i < n; i++) {
#pragma omp target enter data map(to : a[2 * i : 1])
  }
  double t1 = omp_get_wtime();
  for (long k = 0; k < 10000; k++) {
    long *p = a + 2 * (k * 7919 % n);
#pragma omp target map(present, alloc : p[0 : 1])
    ++*p;
  }
  double t2 = omp_get_wtime();
  for (long i = 0; i < n; i++) {
#pragma omp target exit data map(from : a[2 * i : 1])
  }
  double t3 = omp_get_wtime();
  for (long i = 0; i < n; i++) sum += a[2 * i], left += omp_target_is_present(a + 2 * i, 0);
  printf("map %.3f s, kernels %.3f s, unmap %.3f s\n", t1 - t0, t2 - t1, t3 - t2);
  free(a);
  return sum != 10000 || left;
}
