// The work of shapes.c as CUDA programmers write it. Launches are queued, with one wait at the end.
#define SETTLE cudaDeviceSynchronize()
#include "shapes.h"

#include <vector>

template <class T> static T *on_device(const std::vector<T> &host) {
  T *device;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

template <class T> static T value_at(const T *device) {
  T value;
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

__global__ void count(int *counts) { counts[blockIdx.x * blockDim.x + threadIdx.x]++; }

static void chain() {
  int *counts = on_device(std::vector<int>(CHAIN_LENGTH));
  TIME("chain", CHAIN_STEPS, count<<<CHAIN_LENGTH / 128, 128>>>(counts));
  CHECK("chain", value_at(counts + CHAIN_LENGTH - 1) == TRIALS * CHAIN_STEPS);
}

__device__ float warp_sum(float sum) {
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  return sum;
}

__global__ void center(const float *x, float *y, int width) {
  __shared__ float parts[32];
  int r = blockIdx.x;
  float sum = 0;
  for (int c = threadIdx.x; c < width; c += blockDim.x) sum += x[r * width + c];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = sum;
  __syncthreads();
  float mean = warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? parts[threadIdx.x % 32] : 0) / width;
  for (int c = threadIdx.x; c < width; c += blockDim.x) y[r * width + c] = x[r * width + c] - mean;
}

static void rows() {
  std::vector<float> host(ROW_ELEMENTS);
  for (int i = 0; i < ROW_ELEMENTS; i++) host[i] = i % 2 * 2;
  float *in = on_device(host), *out = on_device(host);
  TIME("short_rows/32", 50, center<<<32768, 32>>>(in, out, ROW_ELEMENTS / 32768));
  TIME("short_rows/128", 50, center<<<32768, 128>>>(in, out, ROW_ELEMENTS / 32768));
  TIME("long_rows/1024", 50, center<<<128, 1024>>>(in, out, ROW_ELEMENTS / 128));
  CHECK("long_rows/1024", value_at(out + ROW_ELEMENTS - 1) == 1);
}

__global__ void spread(int *data, int steps, int reach, int low, int high) {
  __shared__ int tile[TILE];
  int thread = threadIdx.x, at = blockIdx.x * TILE + thread, value = data[at];
  for (int step = 0; step < steps; step++) {
    tile[thread] = value;
    __syncthreads();
    int other = tile[(thread + reach) & (TILE - 1)];
    if (other > value && other >= low && other <= high) value = other;
    __syncthreads();
  }
  data[at] = value;
}

static void tiles() {
  std::vector<int> host(TILES * TILE);
  for (int i = 0; i < TILES * TILE; i += TILE) host[i] = 7;
  int *data = on_device(host);
  TIME("tiles", 20, spread<<<TILES, TILE>>>(data, 8, 1, 1, 9));
  CHECK("tiles", value_at(data + TILES * TILE - 1) == 7);
}

__global__ void stencil(const float *x, float *y, int n) {
  int k = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (k >= n - 1 || j >= n - 1) return;
  int at = ((blockIdx.z + 1) * n + j) * n + k;
  y[at] = STENCIL(x, at, n);
}

static void collapsed() {
  const std::vector<float> ones(CUBE, 1);
  float *x = on_device(ones), *y = on_device(ones);
  const dim3 grid((EDGE + 61) / 64, (EDGE + 1) / 4, EDGE - 2);
  TIME("collapse", 50, stencil<<<grid, dim3(64, 4)>>>(x, y, EDGE));
  CHECK("collapse", value_at(y + CUBE - EDGE * EDGE - EDGE - 2) == 5);
}

__global__ void squares(const float *terms, float *sum) {
  __shared__ float parts[8];
  float term = terms[blockIdx.x * 256 + threadIdx.x], part = warp_sum(term * term);
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = part;
  __syncthreads();
  if (threadIdx.x) return;
  for (int warp = 1; warp < 8; warp++) part += parts[warp];
  atomicAdd(sum, part);
}

static void many_teams() {
  float *terms = on_device(std::vector<float>(SUM_LENGTH, 1));
  float *sum = on_device(std::vector<float>(1));
  TIME("many_teams", 200, cudaMemsetAsync(sum, 0, sizeof *sum);
       squares<<<SUM_LENGTH / 256, 256>>>(terms, sum);
       CHECK("many_teams", value_at(sum) == SUM_LENGTH));
}

int main() { chain(), rows(), tiles(), collapsed(), many_teams(); }
