// A program with a kernel of its own, one in a static library and one in a shared library of C++.
#include "common.h"

int main(void) {
  int devices = 0, is_gpu = 0;
#pragma omp target map(devices, is_gpu)
  {
    devices = !omp_is_initial_device();
#if defined(__NVPTX__) || defined(__AMDGCN__)
    is_gpu = 1;
#else
    is_gpu = 0;
#endif
  }
  printf("%d kernels ran on %s\n", devices + in_static() + in_shared(),
         is_gpu ? "a simulator" : "the CPU device");
}
