// A CUDA kernel works on what OpenMP has mapped.
// RUN: %cxx -O2 %s %S/Inputs/scale.cu -o %t && %run %t
// RUN: %cxx -O2 %source/examples/histogram.cu -o %t-example && %run %t-example
// UNSUPPORTED: amd, sim64
#include "check.h"

void scale_roots(double *on_device, int count, double factor);

int main() {
  double values[33];
#pragma omp target data map(from : values)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 33; i++) values[i] = i * i;
#pragma omp target data use_device_addr(values)
    scale_roots(values, 33, 2.5);
  }
  for (int i = 0; i < 33; i++) CHECK(values[i] == 2.5 * i);
  return verdict();
}
