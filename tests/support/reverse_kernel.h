// A CUDA kernel for grids of three dimensions. Each block writes its threads' numbers in reverse,
// through a word of dynamic shared memory for each.
#pragma once

extern "C" __global__ void reverse(unsigned *out) {
  extern __shared__ unsigned numbers[];
  unsigned size = blockDim.x * blockDim.y * blockDim.z;
  unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  numbers[thread] = block * size + thread;
  __syncthreads();
  out[block * size + thread] = numbers[size - 1 - thread];
}
