// A program starts under cuda-gdb, where the driver forks while Ferry is listing its devices.
// RUN: %cc -O2 %s -o %t
// RUN: %with-cuda-double CUDA_DOUBLE_DEBUGGER=1 CUDA_DOUBLE_LOG=1 timeout 20 %t 2>&1 | FileCheck %s
//
// CHECK: cuLaunchKernel
int main(void) {
#pragma omp target
  {
  }
}
