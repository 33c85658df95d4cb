// The conformance suite's image. As CUDA or HIP it is for a device that runs grids, and as plain
// C++ for the CPU device, whose kernels are functions of 64-bit words.
#if defined(__CUDA__) || defined(__HIP__)
#include "../../support/reverse_kernel.h"

#include <assert.h>

#define FIRST (blockIdx.x * blockDim.x + threadIdx.x)
#define STEP (gridDim.x * blockDim.x)
#else
#define __global__
#define __device__
#define FIRST 0
#define STEP 1
#endif

extern "C" {

__device__ long counters[4] = {11, 22, 33, 44};

__global__ void scale(long *values, long factor, long count) {
  for (long i = FIRST; i < count; i += STEP) values[i] *= factor;
}

__global__ void count_up(long amount) {
  if (FIRST == 0) counters[1] += amount;
}

#if defined(__CUDA__) || defined(__HIP__)
__global__ void trap(long unused) { __builtin_trap(); }
__global__ void insist(long value) { assert(value == 1); }

struct Mixed {
  char letter;
  double numbers[70];
  short small;
};

// The parameters end in the middle of a word.
__global__ void add_up(char first, double *sum, Mixed mixed, float last) {
  *sum = first + mixed.letter + mixed.numbers[69] + mixed.small + last;
}
#endif
}
