// Both runtime APIs, and the functions that clang turns `<<<...>>>` into.
#pragma once

#include "calls.h"

#include <ctime>

#define __FERRY_NAME(name) cuda##name
#include "api.h"
#undef __FERRY_NAME
typedef FerryCudaProperties cudaDeviceProp;
typedef FerryCudaStatus cudaError;

#ifdef __HIP__
#define __FERRY_NAME(name) hip##name
#include "api.h"
#undef __FERRY_NAME
typedef FerryCudaProperties hipDeviceProp_t;
constexpr hipError_t hipErrorOutOfMemory = FERRY_CUDA_OUT_OF_MEMORY;
template <class T> static inline hipError_t hipHostMalloc(T **address, size_t size, unsigned = 0) {
  return hipMallocHost(address, size);
}
static inline hipError_t hipHostFree(void *address) { return hipFreeHost(address); }

#define HIP_SYMBOL(variable) variable
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, blocks, threads, shared_size, stream, ...)                      \
  kernel<<<blocks, threads, shared_size, stream>>>(__VA_ARGS__)
#define __FERRY_LANGUAGE(before, after) before##hip##after
#define __FERRY_LABEL(before, after) __asm__(before "hip" after)
#else
#define __FERRY_LANGUAGE(before, after) before##cuda##after
#define __FERRY_LABEL(before, after) __asm__(before "cuda" after)
#endif

extern "C" {
unsigned __llvmPushCallConfiguration(dim3 blocks, dim3 threads, size_t shared_size = 0,
                                     void *stream = nullptr);
unsigned __llvmPopCallConfiguration(dim3 *blocks, dim3 *threads, size_t *shared_size,
                                    void **stream);
}

// A lambda may run on either side, so clang looks for these when it meets a launch in one.
extern "C" __device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" __device__ int cudaLaunchDevice(void *kernel, void *parameters, dim3 blocks,
                                           dim3 threads, unsigned shared_size, void *stream);

// A launch pushes its shape and calls the kernel's stub, which pops the shape and launches. clang
// calls the last two by their plain names.
static inline unsigned __FERRY_LANGUAGE(__, PushCallConfiguration)(dim3 blocks, dim3 threads,
                                                                   size_t shared_size = 0,
                                                                   void *stream = nullptr) {
  return __llvmPushCallConfiguration(blocks, threads, shared_size, stream);
}

static unsigned __ferry_pop(dim3 *, dim3 *, size_t *, void **)
    __FERRY_LABEL("__", "PopCallConfiguration");
__attribute__((used)) static unsigned __ferry_pop(dim3 *blocks, dim3 *threads, size_t *shared_size,
                                                  void **stream) {
  return __llvmPopCallConfiguration(blocks, threads, shared_size, stream);
}

static cudaError_t __FERRY_LANGUAGE(, LaunchKernel)(const void *, dim3, dim3, void **, size_t = 0,
                                                    cudaStream_t = nullptr)
    __FERRY_LABEL("", "LaunchKernel");
__attribute__((used)) static cudaError_t
__FERRY_LANGUAGE(, LaunchKernel)(const void *kernel, dim3 blocks, dim3 threads, void **arguments,
                                 size_t shared_size, cudaStream_t) {
  return ferry_cuda_launch(kernel, {blocks.x, blocks.y, blocks.z},
                           {threads.x, threads.y, threads.z}, arguments, shared_size);
}
