// A few bytes of results come back by the copy kernel, unless the region is nowait.
// RUN: %cc -O2 %s -o %t
// RUN: %with-cuda-double CUDA_DOUBLE_LOG=1 %t 2>&1 | grep 'step\|DtoH\|copy_kernel' | FileCheck %s
#include <stdio.h>

static _Alignas(256) char bytes[1 << 15];

static void fetch(const char *name, int size) {
  fprintf(stderr, "step %s\n", name);
#pragma omp target map(from : bytes[0 : size])
  bytes[0] = 1;
}

int main(void) {
  // CHECK: step largest
  // CHECK-NEXT: run_copy_kernel 16384
  fetch("largest", 1 << 14);
  // CHECK-NEXT: step too large
  // CHECK-NEXT: cuMemcpyDtoHAsync 16385
  fetch("too large", (1 << 14) + 1);

  // CHECK-NEXT: cuMemcpyDtoHAsync 3
#pragma omp target nowait map(from : bytes[0 : 3])
  bytes[0] = 1;
#pragma omp taskwait
  // CHECK-NEXT: step after nowait
  // CHECK-NEXT: run_copy_kernel 4
  fetch("after nowait", 4);
}
