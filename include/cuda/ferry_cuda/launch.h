// Both runtime APIs, and the functions that clang turns `<<<...>>>` into.
#pragma once

#include "attributes.h"
#include "calls.h"

#define CUDART_VERSION 12000
#define CUDART_CB
#define cudaStreamLegacy ((FerryCudaStream)FERRY_CUDA_LEGACY_STREAM)
#define cudaStreamPerThread ((FerryCudaStream)FERRY_CUDA_THREAD_STREAM)

// What a null stream means in this source file.
static inline FerryCudaStream __ferry_choose(FerryCudaStream stream) {
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
  if (!stream) return cudaStreamPerThread;
#endif
  return stream;
}

#define __FERRY_ADDRESS(variable) ((const void *)__builtin_addressof(variable))

#define __FERRY_PREFIX "cuda"
#define __FERRY_NAME(name) cuda##name
#include "api/api.h"
#undef __FERRY_NAME
#undef __FERRY_PREFIX
typedef FerryCudaProperties cudaDeviceProp;
typedef FerryCudaPointer cudaPointerAttributes;
typedef FerryCudaStatus cudaError;
typedef __ferry_attribute cudaDeviceAttr;

#ifdef __HIP__
#define __FERRY_PREFIX "hip"
#define __FERRY_NAME(name) hip##name
#include "api/api.h"
#undef __FERRY_NAME
#undef __FERRY_PREFIX
typedef FerryCudaProperties hipDeviceProp_t;
typedef FerryCudaPointer hipPointerAttribute_t;
typedef __ferry_attribute hipDeviceAttribute_t;
constexpr hipError_t hipErrorOutOfMemory = FERRY_CUDA_OUT_OF_MEMORY;
constexpr hipError_t hipErrorInvalidHandle = FERRY_CUDA_INVALID_HANDLE;
enum : unsigned { hipHostMallocDefault, hipHostMallocPortable, hipHostMallocMapped };
template <class T> static inline hipError_t hipHostMalloc(T **address, size_t size, unsigned = 0) {
  return ferry_cudart_allocate(__func__, (void **)address, size, FERRY_CUDA_PINNED);
}
static inline hipError_t hipHostFree(void *address) {
  return ferry_cudart_free(__func__, address, FERRY_CUDA_PINNED, nullptr);
}

#define hipStreamLegacy cudaStreamLegacy
#define hipStreamPerThread cudaStreamPerThread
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
                                 size_t shared_size, cudaStream_t stream) {
  return ferry_cudart_launch(__func__, kernel, {blocks.x, blocks.y, blocks.z},
                             {threads.x, threads.y, threads.z}, arguments, shared_size,
                             __ferry_choose(stream));
}

template <class... Parameters>
static inline cudaError_t __FERRY_LANGUAGE(, LaunchKernel)(void (*kernel)(Parameters...),
                                                           dim3 blocks, dim3 threads,
                                                           void **arguments, size_t shared_size = 0,
                                                           cudaStream_t stream = nullptr) {
  return __FERRY_LANGUAGE(, LaunchKernel)((const void *)kernel, blocks, threads, arguments,
                                          shared_size, stream);
}
