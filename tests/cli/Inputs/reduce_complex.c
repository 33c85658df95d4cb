// Says where it ran, after a reduction that calls libatomic.
#include <complex.h>
#include <omp.h>
#include <stdio.h>

int main(void) {
  double complex sum = 0;
  int on_host = 1;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 10; i++) sum += i * I;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  printf("ran on the %s: %g\n", on_host ? "host" : "device", cimag(sum));
}
