// What libferry provides to the host code of CUDA and HIP programs, in C. The numbers are CUDA's,
// which HIP shares. All of it is thread-safe, and has finished when it returns.
#pragma once

#include <stddef.h>

typedef enum {
  FERRY_CUDA_SUCCESS = 0,
  FERRY_CUDA_INVALID_VALUE = 1,
  FERRY_CUDA_OUT_OF_MEMORY = 2,
  FERRY_CUDA_INVALID_CONFIGURATION = 9,
  FERRY_CUDA_INVALID_SYMBOL = 13,
  FERRY_CUDA_NO_DEVICE = 100,
  FERRY_CUDA_INVALID_DEVICE = 101,
} FerryCudaStatus;

typedef enum {
  FERRY_CUDA_HOST_TO_HOST,
  FERRY_CUDA_HOST_TO_DEVICE,
  FERRY_CUDA_DEVICE_TO_HOST,
  FERRY_CUDA_DEVICE_TO_DEVICE,
  FERRY_CUDA_BY_ADDRESS,
} FerryCudaDirection;

typedef enum { FERRY_CUDA_DEVICE, FERRY_CUDA_PINNED, FERRY_CUDA_MANAGED } FerryCudaMemory;

typedef struct {
  unsigned x, y, z;
} FerryCudaSides;

// Those of CUDA's fields that every device can answer.
typedef struct {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock;
  int warpSize, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3];
  int major, minor;
} FerryCudaProperties;

#ifdef __cplusplus
extern "C" {
#endif

// The calling thread's latest failure.
FerryCudaStatus ferry_cuda_last_error(int forgets);
const char *ferry_cuda_error_text(FerryCudaStatus status);

// The current device is OpenMP's default device.
FerryCudaStatus ferry_cuda_count_devices(int *count);
FerryCudaStatus ferry_cuda_get_device(int *number);
FerryCudaStatus ferry_cuda_set_device(int number);
FerryCudaStatus ferry_cuda_describe_device(FerryCudaProperties *properties, int number);

FerryCudaStatus ferry_cuda_allocate(void **address, size_t size, FerryCudaMemory kind);
FerryCudaStatus ferry_cuda_free(void *address);
// All that was allocated while the current device was.
FerryCudaStatus ferry_cuda_free_all(void);
FerryCudaStatus ferry_cuda_copy(void *to, const void *from, size_t size,
                                FerryCudaDirection direction);
FerryCudaStatus ferry_cuda_copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                     size_t width, size_t rows, FerryCudaDirection direction);
FerryCudaStatus ferry_cuda_fill(void *to, int byte, size_t size);
// The device's address of the variable of `size` bytes that the host knows as `symbol`.
FerryCudaStatus ferry_cuda_find_symbol(void **address, const void *symbol, size_t size);

// `arguments` holds the address of each of the kernel's.
FerryCudaStatus ferry_cuda_launch(const void *kernel, FerryCudaSides blocks, FerryCudaSides threads,
                                  void **arguments, size_t shared_size);

#ifdef __cplusplus
}
#endif
