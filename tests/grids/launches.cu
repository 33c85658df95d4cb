// RUN: %cxx -O2 %grid-language %s -o %t && %run %t
// RUN: %cxx -O0 -fopenmp -foffload-via-llvm -c %grid-language %s -o %t.o && %cxx -O0 %t.o -o %t-O0 && %run %t-O0
#include "grid_check.h"
#include "reverse_kernel.h"

#include <algorithm>
#include <cassert>
#include <vector>

struct alignas(32) Wide {
  char letter;
  double numbers[400];
};

__global__ void add_up(char first, Wide wide, short small, double *sum, float3 last) {
  *sum = first + wide.letter + wide.numbers[399] + small + last.z;
}

__global__ void add_vectors(float2 narrow, float4 wide, double *sum) { *sum = narrow.y + wide.x; }

// Over 4 KiB a cubin describes its parameters in another form.
struct Huge {
  short numbers[5000];
};
__global__ void add_ends(char first, Huge huge, double *sum) { *sum = first + huge.numbers[4999]; }

static void arguments() {
  double *sum = managed<double>(1);
  [&] { add_vectors<<<1, 1>>>({1, 2}, {3, 4, 5, 6}, sum); }();
  EXPECT(!cudaDeviceSynchronize() && *sum == 5);
  Wide wide = {20};
  wide.numbers[399] = 300;
  add_up<<<1, 1>>>(1, wide, 4000, sum, make_float3(7, 7, 0.5));
  EXPECT(!cudaDeviceSynchronize() && *sum == 4321.5);
  Huge huge = {};
  huge.numbers[4999] = 60;
  add_ends<<<1, 1>>>(3, huge, sum);
  EXPECT(!cudaDeviceSynchronize() && *sum == 63);
  EXPECT(cudaFree(sum) == cudaSuccess);
}

static void shapes() {
  constexpr unsigned BLOCKS = 2 * 3 * 4, THREADS = 5 * 3 * 3;
  std::vector<unsigned> out(BLOCKS * THREADS);
  unsigned *on_device;
  EXPECT(cudaMalloc(&on_device, out.size() * 4) == cudaSuccess);
  reverse<<<dim3(2, 3, 4), dim3(5, 3, 3), THREADS * 4>>>(on_device);
  EXPECT(cudaMemcpy(out.data(), on_device, out.size() * 4, cudaMemcpyDefault) == cudaSuccess);
  for (unsigned i = 0; i < out.size(); i++)
    EXPECT(out[i] == i / THREADS * THREADS + THREADS - 1 - i % THREADS);

  reverse<<<0, 1>>>(on_device);
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration && !cudaGetLastError());
  EXPECT(cudaMemset(on_device + 1, 0, out.size() * 4) == cudaErrorInvalidValue);
  EXPECT(cudaFree(on_device) == cudaSuccess && cudaFree(on_device) == cudaErrorInvalidValue);
  EXPECT(cudaSetDevice(99) == cudaErrorInvalidDevice);
}

template <class Term> __global__ void sum_terms(Term term, double *sum) {
  double mine = term(blockIdx.x * blockDim.x + threadIdx.x);
  for (int by = warpSize / 2; by; by /= 2) mine += __shfl_down_sync(__activemask(), mine, by);
  if (threadIdx.x % warpSize == 0) atomicAdd(sum, mine);
}

static void warps() {
  double *sum = managed<double>(1), scale = 3;
  sum_terms<<<3, 128>>>([=] __device__(int i) { return scale * std::max(i, 1); }, sum);
  EXPECT(!cudaDeviceSynchronize() && *sum == 3 * (383 * 384 / 2 + 1));
  EXPECT(cudaFree(sum) == cudaSuccess);
}

__constant__ float weights[3] = {1, 2, 3};
__device__ float total;

static __global__ void weigh() {
  assert(blockDim.x == 3);
  atomicAdd(&total, weights[threadIdx.x]);
}

static void variables() {
  float value = 40;
  EXPECT(cudaMemcpyToSymbol(weights, &value, sizeof value, sizeof value) == cudaSuccess);
  weigh<<<1, 3>>>();
  EXPECT(cudaMemcpyFromSymbol(&value, total, sizeof value) == cudaSuccess && value == 44);
  EXPECT(cudaMemcpyToSymbol(weights, &value, sizeof value, 12) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpyToSymbol(failures, &value, sizeof value) == cudaErrorInvalidSymbol);
}

int main() {
  arguments();
  shapes();
  warps();
  variables();
  return failures;
}
