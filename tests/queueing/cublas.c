// cuBLAS, on the default stream, finds queued kernels finished.
// REQUIRES: nvidia, cublas
// RUN: %cc -O2 %s -L%cuda-libraries -Wl,-rpath,%cuda-libraries -lcublas -o %t && %run %t
#include "check.h"

int cublasCreate_v2(void **handle);
int cublasDasum_v2(void *handle, int count, const double *x, int step, double *sum);

enum { N = 1 << 24, STEPS = 300 }; // milliseconds of work, which cuBLAS would overtake

int main(void) {
  void *handle;
  double *x = calloc(N, sizeof *x), sum = 0;
  CHECK_EQUAL(cublasCreate_v2(&handle), 0);
#pragma omp target data map(to : x[ : N])
  for (int round = 1; round <= 3; round++) {
    for (int step = 0; step < STEPS; step++) {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < N; i++) x[i]++;
    }
#pragma omp target data use_device_ptr(x)
    CHECK_EQUAL(cublasDasum_v2(handle, N, x, 1, &sum), 0);
    CHECK_EQUAL(sum, (double)N * STEPS * round);
  }
  return verdict();
}
