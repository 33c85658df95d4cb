// What queued launches cost in calls to the driver.
// RUN: %cc -O2 %s -o %t
// RUN: %with-cuda-double CUDA_DOUBLE_LOG=1 %t 2>&1 | uniq | FileCheck %s
// RUN: %with-cuda-double CUDA_DOUBLE_LOG=1 FERRY_QUEUE=0 %t 2>&1 | not grep cuGraph
#include <stdio.h>

static int a[1], sum = 1;

static void step(const char *name) { fprintf(stderr, "step %s\n", name); }

int main(void) {
#pragma omp target enter data map(alloc : a)
  // CHECK: step loop
  // CHECK-NOT: cuStreamSynchronize
  // CHECK: cuGraphInstantiateWithFlags 16
  // CHECK-NOT: cuStreamSynchronize
  // CHECK: cuGraphExecKernelNodeSetParams
  // CHECK-NEXT: cuGraphLaunch 16
  // CHECK: cuStreamSynchronize
  // CHECK-NEXT: step chain
  step("loop");
  for (int i = 0; i < 8000; i++) {
#pragma omp target
    a[0] += i;
  }

  // CHECK: cuGraphLaunch 16
  step("chain");
  for (int i = 0; i < 8000; i++) {
#pragma omp target nowait depend(inout : a)
    a[0]++;
  }
#pragma omp taskwait

  // CHECK: step last copy
  // CHECK-NEXT: cuGraphLaunch 3
  // CHECK-NEXT: run_copy_kernel 4
  // CHECK-NEXT: cuStreamSynchronize
  for (int i = 0; i < 200; i++) {
    if (i == 199) step("last copy");
#pragma omp target map(sum)
    sum += a[0];
  }
}
