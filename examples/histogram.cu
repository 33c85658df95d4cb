// Counts the bytes of a buffer in CUDA's syntax, and checks the counts on the host.
//
//   ferry c++ -O3 histogram.cu -o histogram && ./histogram
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int BINS = 256;

// Each block counts in its own shared memory, so that few additions go to the device's.
__global__ void count_bytes(const unsigned char *bytes, size_t size, unsigned *counts) {
  __shared__ unsigned partial[BINS];
  for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x) partial[bin] = 0;
  __syncthreads();
  size_t step = size_t(gridDim.x) * blockDim.x;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < size; i += step)
    atomicAdd(&partial[bytes[i]], 1);
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
    atomicAdd(&counts[bin], partial[bin]);
}

static void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "histogram: %s\n", cudaGetErrorString(status));
  exit(EXIT_FAILURE);
}

int main() {
  std::vector<unsigned char> bytes(1 << 20);
  std::vector<unsigned> expected(BINS), counts(BINS);
  for (size_t i = 0; i < bytes.size(); i++) expected[bytes[i] = i * i / 7 % BINS]++;

  cudaDeviceProp device;
  unsigned char *device_bytes;
  unsigned *device_counts;
  require(cudaGetDeviceProperties(&device, 0));
  require(cudaMalloc(&device_bytes, bytes.size()));
  require(cudaMalloc(&device_counts, BINS * sizeof(unsigned)));
  require(cudaMemcpy(device_bytes, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  require(cudaMemset(device_counts, 0, BINS * sizeof(unsigned)));

  count_bytes<<<4 * device.multiProcessorCount, 128>>>(device_bytes, bytes.size(), device_counts);

  require(cudaMemcpy(counts.data(), device_counts, BINS * sizeof(unsigned), cudaMemcpyDefault));
  require(cudaFree(device_bytes));
  require(cudaFree(device_counts));
  printf("%zu bytes counted on %s: %s\n", bytes.size(), device.name,
         counts == expected ? "right" : "WRONG");
  return counts != expected;
}
