// What a CUDA program asks of the driver.
// RUN: %cxx -O1 %s -o %t && %with-cuda-double CUDA_DOUBLE_LOG=1 %t 2>&1 | FileCheck %s
// RUN: %with-cuda-double %t > /dev/null
#include "grid_check.h"

#include <dlfcn.h>

__global__ void touch(char first, double *values) {}

static void step(const char *name) { fprintf(stderr, "step %s\n", name); }

// Threads launch one kernel together, each with more shared memory than it has had.
static void race_for_shared_memory() {
#pragma omp parallel for num_threads(4) schedule(static, 1)
  for (int kib = 50; kib < 200; kib++) {
    touch<<<1, 32, kib << 10, cudaStreamPerThread>>>(1, nullptr);
    OK(cudaGetLastError());
  }
}

// The address table does not know this memory, and the driver does.
static void download_to_other_library(double *values) {
  auto allocate =
      (int (*)(char **, size_t, unsigned))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemHostAlloc");
  char *pinned = nullptr;
  EXPECT(allocate(&pinned, 1, 0) == 0);
  OK(cudaMemset(values, 42, 1));
  OK(cudaMemcpy(&(*pinned = 0), values, 1, cudaMemcpyDefault));
  EXPECT(*pinned == 42);
}

int main() {
  double *values;
  cudaStream_t blocking, apart;
  OK(cudaMalloc(&values, 64));

  // CHECK-LABEL: step alone
  // CHECK-NEXT: cuMemsetD8Async 64
  // CHECK-NEXT: cuLaunchKernel 2 x 3
  // CHECK-NEXT: cuLaunchKernel with 16 packed bytes
  // CHECK-NEXT: cuStreamSynchronize
  // CHECK-NEXT: step
  step("alone");
  OK(cudaMemset(values, 0, 64));
  touch<<<2, 3>>>(1, values);
  OK(cudaDeviceSynchronize());
  step("made");
  OK(cudaStreamCreate(&blocking));
  OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));

  // Only a change between the legacy stream and a blocking one takes an event.
  // CHECK-LABEL: step together
  // CHECK-NEXT: cuMemsetD8Async 1
  // CHECK-NEXT: cuMemsetD8Async 2
  // CHECK-NEXT: cuEventRecord
  // CHECK-NEXT: cuStreamWaitEvent
  // CHECK-NEXT: cuMemsetD8Async 3
  // CHECK-NEXT: cuMemsetD8Async 4
  // CHECK-NEXT: cuEventRecord
  // CHECK-NEXT: cuStreamWaitEvent
  // CHECK-NEXT: cuMemsetD8Async 5
  // CHECK-NEXT: cuMemsetD8Async 6
  // CHECK-NEXT: step
  step("together");
  size_t size = 0;
  for (cudaStream_t stream : {cudaStreamLegacy, apart, blocking, blocking, {}, {}})
    OK(cudaMemsetAsync(values, 0, ++size, stream));
  step("race");
  race_for_shared_memory();
  download_to_other_library(values);
  return failures;
}
