// The rules and error codes of the calls for memory, variables and devices. NVIDIA's runtime passes
// these checks too, but for those that name OpenMP.
// RUN: %cxx -O1 %grid-language %s -o %t && %run %t
#include "grid_check.h"

#include <cstring>
#include <thread>
#include <vector>
#ifdef _OPENMP
#include <omp.h>
#endif

__global__ void count_up(int *values) { values[threadIdx.x] += threadIdx.x; }

static cudaMemoryType type_of(const void *address) {
  cudaPointerAttributes pointer;
  OK(cudaPointerGetAttributes(&pointer, address));
  return pointer.type;
}

static void allocations() {
  char *small[4], *pinned, *shared = managed<char>(8);
  for (char *&block : small) EXPECT(!cudaMalloc(&block, 8) && (size_t)block % 256 == 0);
  OK(cudaMallocHost(&pinned, 8));
  EXPECT(type_of(small[1] + 7) == cudaMemoryTypeDevice && type_of(pinned) == cudaMemoryTypeHost);
  EXPECT(type_of(shared) == cudaMemoryTypeManaged && type_of(small) == cudaMemoryTypeUnregistered);
  FAILS(cudaFreeHost(small[0]), cudaErrorInvalidValue);
  FAILS(cudaFree(small[0] + 1), cudaErrorInvalidValue);
  FAILS(cudaMalloc(&small[0], (size_t)1 << 50), cudaErrorMemoryAllocation);
  OK(cudaFree(nullptr));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(shared));

  // Another process may use the GPU meanwhile, hence the halves.
  constexpr size_t LARGE = 64 << 20;
  size_t before, during, after, total;
  OK(cudaMemGetInfo(&before, &total));
  OK(cudaMalloc(&pinned, LARGE));
  OK(cudaMemGetInfo(&during, &total));
  OK(cudaFree(pinned));
  OK(cudaMemGetInfo(&after, &total));
  EXPECT(before <= total && during + LARGE / 2 < before && during + LARGE / 2 < after);
}

static void registered_memory() {
  std::vector<int> values(4096, 5);
  int *there = nullptr;
  OK(cudaHostRegister(values.data(), 4096 * sizeof(int), cudaHostRegisterMapped));
  FAILS(cudaHostRegister(values.data(), 4096, 0), cudaErrorHostMemoryAlreadyRegistered);
  OK(cudaHostGetDevicePointer(&there, values.data(), 0));
  EXPECT(type_of(&values[9]) == cudaMemoryTypeHost);
  count_up<<<1, 32>>>(there);
  OK(cudaDeviceSynchronize());
  OK(cudaHostUnregister(values.data()));
  FAILS(cudaHostUnregister(values.data()), cudaErrorHostMemoryNotRegistered);
  EXPECT(values[31] == 36);
}

static void rows() {
  char *grid, *other, *seen;
  size_t pitch;
  OK(cudaMallocPitch(&grid, &pitch, 4, 3));
  OK(cudaMalloc(&other, 9));
  OK(cudaMallocHost(&seen, 12));
  memset(seen, 0, 12);
  OK(cudaMemset2DAsync(grid, pitch, 'a', 4, 3));
  OK(cudaMemcpy2DAsync(grid + 1, pitch, "bcde", 2, 2, 2, cudaMemcpyHostToDevice));
  OK(cudaMemcpy2DAsync(other, 3, grid, pitch, 3, 3, cudaMemcpyDeviceToDevice));
  OK(cudaMemcpy2D(seen, 4, other, 3, 3, 3, cudaMemcpyDefault));
  EXPECT(memcmp(seen, "abc\0ade\0aaa", 12) == 0);
  FAILS(cudaMemcpy2D(seen, 2, other, 3, 3, 3, cudaMemcpyDefault), cudaErrorInvalidPitchValue);
  FAILS(cudaMemcpy(seen, other, 1, (cudaMemcpyKind)7), cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpy(nullptr, other, 1, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
}

static void launches() {
  int *values = managed<int>(32), blocks = 0, threads = 0;
  FAILS((count_up<<<1, 1, 1 << 20>>>(values), cudaPeekAtLastError()), cudaErrorInvalidValue);
  for (dim3 block : {dim3(2048), dim3(64, 32), dim3(0)}) {
    count_up<<<1, block>>>(values);
    FAILS(cudaPeekAtLastError(),
          CUDART_VERSION < 13000 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue);
  }
  void *arguments[] = {&values};
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, count_up));
  EXPECT(blocks >= 1 && threads >= 32);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count_up, 32, 0));
  EXPECT(blocks > 1);
#ifdef __HIP__
  OK(hipLaunchKernel(count_up, 1, 32, arguments));
#else
  OK(cudaLaunchKernel(count_up, 1, 32, arguments));
#endif
  OK(cudaDeviceSynchronize());
  EXPECT(values[31] == 31);
  EXPECT(!strcmp(cudaGetErrorString(cudaErrorAssert), "device-side assert triggered"));
  EXPECT(!strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady"));
}

static int current_device() {
  int number = -1;
  OK(cudaGetDevice(&number));
  return number;
}

static void attributes() {
  cudaDeviceProp device;
  int value = 0;
  OK(cudaGetDeviceProperties(&device, 0));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  EXPECT(value > 0 && value == device.multiProcessorCount);
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxBlockDimX, 0));
  EXPECT(value == 1024 && device.sharedMemPerBlock <= device.sharedMemPerBlockOptin);
  FAILS(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99), cudaErrorInvalidDevice);
}

static void several_devices() {
  int *blocks[2], values[32] = {};
  for (int number : {0, 1}) {
    OK(cudaSetDevice(number));
    OK(cudaMalloc(&blocks[number], sizeof values));
  }
  std::thread([] { EXPECT(current_device() == 0); }).join();
  OK(cudaMemset(blocks[1], 0, sizeof values));
  count_up<<<1, 32>>>(blocks[1]);
  OK(cudaSetDevice(0));
  OK(cudaMemcpyPeer(blocks[0], 0, blocks[1], 1, sizeof values));
  count_up<<<1, 32>>>(blocks[0]);
  OK(cudaMemcpyPeerAsync(blocks[1], 1, blocks[0], 0, sizeof values));
  OK(cudaMemcpy(values, blocks[1], sizeof values, cudaMemcpyDefault));
  EXPECT(values[31] == 62);
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
  OK(cudaSetDevice(1 - omp_get_thread_num()));
#pragma omp parallel num_threads(2)
  EXPECT(current_device() == 1 - omp_get_thread_num());
  EXPECT(current_device() == 1 && !cudaSetDevice(1) && omp_get_default_device() == 1);
  omp_set_default_device(0);
  EXPECT(current_device() == 0);
#endif
}

#ifdef _OPENMP
// OpenMP's work follows that of the legacy stream and of blocking ones.
static void memory_of_openmp() {
  int *block = (int *)omp_target_alloc(128, 0), value = 40;
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  OK(cudaMemcpy(block + 1, &value, sizeof value, cudaMemcpyDefault));
  for (cudaStream_t each : {(cudaStream_t)0, stream}) {
    count_up<<<1, 32, 0, each>>>(block);
    omp_target_memcpy(&value, block, sizeof value, 0, sizeof value, omp_get_initial_device(), 0);
    EXPECT(value == (each ? 42 : 41));
  }
  OK(cudaDeviceReset());
  OK(cudaMemcpy(&(value = 0), block + 1, sizeof value, cudaMemcpyDefault));
  EXPECT(value == 42);
}
#endif

__device__ int table[4], five = 5, *pointer = &five;
static __constant__ int weights[2] = {1, 2};
static __device__ int unseen = 1;

inline __device__ int count_calls() {
  static int calls;
  return calls++;
}

__global__ void gather(int *sum) {
  *sum = table[3] * 100 + *pointer * 10 + weights[1];
  *sum += 1000 * (unseen++ + count_calls());
  five++;
  pointer = table;
}

// The form that a wrapper in C has.
static cudaError_t upload(const void *symbol, int value, size_t offset) {
  return cudaMemcpyToSymbolAsync(symbol, &value, sizeof value, offset, cudaMemcpyHostToDevice, 0);
}

static int gathered() {
  int *sum = managed<int>(1);
  gather<<<1, 1>>>(sum);
  OK(cudaDeviceSynchronize());
  return *sum;
}

static void variables() {
  size_t size = 0;
  OK(upload(table, 7, 12));
  OK(upload(weights, 9, 4));
  FAILS(upload(weights, 9, 8), cudaErrorInvalidValue);
  FAILS(upload(&size, 9, 0), cudaErrorInvalidSymbol);
  EXPECT(!cudaGetSymbolSize(&size, table) && size == sizeof table);
  EXPECT(gathered() == 1759 && gathered() == 3709);
  OK(cudaDeviceReset());
  EXPECT(gathered() == 1052);
}

int main() {
  int count = 0;
  OK(cudaGetDeviceCount(&count));
  allocations();
  registered_memory();
  rows();
  launches();
  attributes();
  variables();
  if (count > 1) several_devices();
#ifdef _OPENMP
  memory_of_openmp();
#endif
  return failures;
}
