// What ordinary programs use besides launches.
// RUN: %cxx -O2 %grid-language %s -o %t && %run %t
// RUN: %cxx -O0 %grid-language %s -o %t-O0 && %run %t-O0
#include "grid_check.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <device_launch_parameters.h>

__device__ int wrong_line, checks_done;
#define ON_DEVICE(condition)                                                                       \
  (atomicAdd(&checks_done, 1), (condition) ? 0 : atomicMax(&wrong_line, __LINE__))

// The arguments keep the compiler from working it all out.
__global__ void reals(float zero, float third) {
  ON_DEVICE(isnan(zero / zero) && isnan((double)zero / zero) && !std::isnan(third));
  ON_DEVICE(isinf(1 / zero) && isinf(1.0 / zero) && isfinite(third) && signbit(-zero));
  ON_DEVICE(isnan(nan("")) && isnan(nanf("")));
  ON_DEVICE(max(third, 0.5) == 0.5 && min(2, third) == third && min(-1, blockDim.x) == 1);
  ON_DEVICE(__fmaf_rn(third, 3, -1) != 0 && __fsub_rn(__fmul_rn(third, 3), 1) == 0);
  ON_DEVICE(__float2int_rn(zero + 2.5f) == 2 && __float2int_ru(third) == 1);
  ON_DEVICE(__float2int_rd(-third) == -1 && __double2ll_rz(-third) == 0);
  ON_DEVICE(__float2uint_rn(zero - 5) == 0 && __float2int_rz(zero + 1e20f) == INT_MAX);
  ON_DEVICE(__hiloint2double(__double2hiint(third), __double2loint(third)) == third);
}

__global__ void integers(int one) {
  ON_DEVICE(__umulhi(~0u, 6 * one) == 5 && __mulhi(-one, 7) == -1);
  ON_DEVICE(__umul64hi(1ull << 63, 8 * one) == 4 && __mul24(0xffffff, 3 * one) == -3);
  ON_DEVICE(__brevll(one) == 1ull << 63);
  long long start = clock64();
  ON_DEVICE(clock64() >= start);
}

__global__ void together(unsigned *counters) {
  atomicInc(&counters[0], 6);
  atomicDec_system(&counters[1], 6);
  int rank = threadIdx.y * blockDim.x + threadIdx.x;
  ON_DEVICE(__syncthreads_count(rank % 4 == 0) == 25);
  ON_DEVICE(__syncthreads_or(rank == 99) && !__syncthreads_and(rank != 50));
  if (rank < 3) return; // threads that have ended take no part
  ON_DEVICE(__syncthreads_count(1) == 97 && !__syncthreads_or(0) && __syncthreads_and(1));
}

__global__ void write_file(FILE *file, size_t number) {
  char text[32];
  ON_DEVICE(snprintf(text, sizeof text, "%zu %s", number, "words") == 8 && strlen(text) == 8);
  ON_DEVICE(fprintf(file, "%s %.1f", text, 0.5) == 12 && fflush(stdout) == 0);
  ON_DEVICE(printf("%c\n", 'k') == 2);
}

static void kernels() {
  unsigned *counters = managed<unsigned>(2);
  FILE *file = tmpfile();
  reals<<<1, 1>>>(0, 1 / 3.f);
  integers<<<1, 1>>>(1);
  together<<<1, dim3(10, 10)>>>(counters);
  write_file<<<1, 1>>>(file, 42);
  int line = -1, done = 0;
  cudaMemcpyFromSymbol(&line, wrong_line, sizeof line);
  cudaMemcpyFromSymbol(&done, checks_done, sizeof done);
  if (line) printf("line %d is wrong on the device\n", line);
  EXPECT(line == 0 && done == 9 + 4 + 297 + 3);
  EXPECT(counters[0] == 100 % 7 && counters[1] == 7 - 100 % 7);
  char text[32] = "";
  rewind(file);
  EXPECT(fgets(text, sizeof text, file) && strcmp(text, "42 words 0.5") == 0);
}

static void pitched_memory() {
  char *grid, sent[3][5] = {"abcd", "efgh", "ijkl"}, received[3][3] = {};
  size_t pitch;
  EXPECT(cudaMallocPitch(&grid, &pitch, 5, 3) == cudaSuccess && pitch >= 5);
  EXPECT(cudaMemcpy2D(grid, pitch, sent, 5, 5, 3, cudaMemcpyHostToDevice) == cudaSuccess);
  EXPECT(cudaMemcpy2D(received, 3, grid + 1, pitch, 2, 3, cudaMemcpyDefault) == cudaSuccess);
  EXPECT(strcmp(received[0], "bc") == 0 && strcmp(received[2], "jk") == 0);
  cudaError status = cudaMemcpy2D(grid, pitch, sent, 1, 1, 4, cudaMemcpyHostToDevice);
  EXPECT(strcmp(cudaGetErrorName(status), "cudaErrorInvalidValue") == 0);
  EXPECT(cudaDeviceReset() == cudaSuccess && cudaFree(grid) == cudaErrorInvalidValue);
}

int main() {
  kernels();
  pitched_memory();
  EXPECT(min(3, dim3(2).x) == 2);
  return failures;
}
