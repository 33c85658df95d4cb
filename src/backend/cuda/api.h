// The part of NVIDIA's driver API that Ferry calls, declared here so that building needs no CUDA
// toolkit. tests/unit/cuda_declarations.c holds each line against cuda.h.
#pragma once

#include <stddef.h>

// X(name, value)
#define CUDA_CONSTANTS(X)                                                                          \
  X(CUDA_SUCCESS, 0)                                                                               \
  X(CUDA_ERROR_INVALID_VALUE, 1)                                                                   \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                   \
  X(CUDA_ERROR_NOT_INITIALIZED, 3)                                                                 \
  X(CUDA_ERROR_DEINITIALIZED, 4)                                                                   \
  X(CUDA_ERROR_STUB_LIBRARY, 34)                                                                   \
  X(CUDA_ERROR_DEVICE_UNAVAILABLE, 46)                                                             \
  X(CUDA_ERROR_NO_DEVICE, 100)                                                                     \
  X(CUDA_ERROR_INVALID_IMAGE, 200)                                                                 \
  X(CUDA_ERROR_INVALID_CONTEXT, 201)                                                               \
  X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                                                             \
  X(CUDA_ERROR_INVALID_PTX, 218)                                                                   \
  X(CUDA_ERROR_INVALID_HANDLE, 400)                                                                \
  X(CUDA_ERROR_NOT_FOUND, 500)                                                                     \
  X(CUDA_ERROR_NOT_READY, 600)                                                                     \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                                               \
  X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)                                                       \
  X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                                                \
  X(CUDA_ERROR_CONTEXT_IS_DESTROYED, 709)                                                          \
  X(CUDA_ERROR_ASSERT, 710)                                                                        \
  X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                                                          \
  X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715)                                                           \
  X(CUDA_ERROR_MISALIGNED_ADDRESS, 716)                                                            \
  X(CUDA_ERROR_INVALID_ADDRESS_SPACE, 717)                                                         \
  X(CUDA_ERROR_INVALID_PC, 718)                                                                    \
  X(CUDA_ERROR_LAUNCH_FAILED, 719)                                                                 \
  X(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                                  \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8)                                            \
  X(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 9)                                                  \
  X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10)                                                             \
  X(CU_DEVICE_ATTRIBUTE_MAX_PITCH, 11)                                                             \
  X(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 12)                                               \
  X(CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                                                            \
  X(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, 14)                                                     \
  X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                  \
  X(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17)                                                   \
  X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18)                                                            \
  X(CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 19)                                                   \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, 20)                                                          \
  X(CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS, 31)                                                    \
  X(CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 32)                                                           \
  X(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36)                                                     \
  X(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)                                               \
  X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)                                        \
  X(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 40)                                                    \
  X(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 41)                                                    \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                              \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                              \
  X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81)                                  \
  X(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 83)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD, 84)                                                       \
  X(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88)                                                \
  X(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)                                             \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED, 90)                                          \
  X(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 95)                                                    \
  X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                     \
  X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                    \
  X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                                        \
  X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                                         \
  X(CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                                                 \
  X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                            \
  X(CU_JIT_ERROR_LOG_BUFFER, 5)                                                                    \
  X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                                         \
  X(CU_JIT_INPUT_PTX, 1)                                                                           \
  X(CU_LIMIT_STACK_SIZE, 0)                                                                        \
  X(CU_LIMIT_MALLOC_HEAP_SIZE, 2)                                                                  \
  X(CU_MEMORYTYPE_HOST, 1)                                                                         \
  X(CU_MEMORYTYPE_DEVICE, 2)                                                                       \
  X(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)                                                     \
  X(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)                                                           \
  X(CU_MEM_ATTACH_GLOBAL, 1)                                                                       \
  X(CU_MEMHOSTALLOC_PORTABLE, 1)                                                                   \
  X(CU_MEMHOSTREGISTER_PORTABLE, 1)                                                                \
  X(CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, 1)                                                      \
  X(CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, 2)                                                         \
  X(CU_STREAM_NON_BLOCKING, 1)                                                                     \
  X(CU_EVENT_DEFAULT, 0)                                                                           \
  X(CU_EVENT_DISABLE_TIMING, 2)

// X(name, suffix of the exported symbol, parameters). Each returns a CUresult.
#define CUDA_FUNCTIONS(X)                                                                          \
  X(cuInit, , (unsigned flags))                                                                    \
  X(cuDriverGetVersion, , (int *version))                                                          \
  X(cuGetErrorName, , (CUresult error, const char **name))                                         \
  X(cuGetErrorString, , (CUresult error, const char **text))                                       \
  X(cuDeviceGetCount, , (int *count))                                                              \
  X(cuDeviceGet, , (CUdevice * device, int ordinal))                                               \
  X(cuDeviceGetName, , (char *name, int size, CUdevice device))                                    \
  X(cuDeviceGetUuid, _v2, (CUuuid * uuid, CUdevice device))                                        \
  X(cuDeviceGetAttribute, , (int *value, CUdevice_attribute attribute, CUdevice device))           \
  X(cuDeviceTotalMem, _v2, (size_t *bytes, CUdevice device))                                       \
  X(cuDevicePrimaryCtxRetain, , (CUcontext * context, CUdevice device))                            \
  X(cuCtxGetCurrent, , (CUcontext * context))                                                      \
  X(cuCtxSetCurrent, , (CUcontext context))                                                        \
  X(cuCtxGetLimit, , (size_t *value, CUlimit limit))                                               \
  X(cuCtxSetLimit, , (CUlimit limit, size_t value))                                                \
  X(cuLinkCreate, _v2, (unsigned count, CUjit_option *names, void **values, CUlinkState *state))   \
  X(cuLinkAddData, _v2,                                                                            \
    (CUlinkState state, CUjitInputType type, void *bytes, size_t size, const char *name,           \
     unsigned count, CUjit_option *names, void **values))                                          \
  X(cuLinkComplete, , (CUlinkState state, void **cubin, size_t *size))                             \
  X(cuLinkDestroy, , (CUlinkState state))                                                          \
  X(cuModuleLoadData, , (CUmodule * module, const void *image))                                    \
  X(cuModuleUnload, , (CUmodule module))                                                           \
  X(cuModuleGetFunction, , (CUfunction * function, CUmodule module, const char *name))             \
  X(cuModuleGetGlobal, _v2,                                                                        \
    (CUdeviceptr * address, size_t *size, CUmodule module, const char *name))                      \
  X(cuFuncGetAttribute, , (int *value, CUfunction_attribute attribute, CUfunction function))       \
  X(cuFuncSetAttribute, , (CUfunction function, CUfunction_attribute attribute, int value))        \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, ,                                                 \
    (int *blocks, CUfunction function, int block_size, size_t shared_size))                        \
  X(cuMemAlloc, _v2, (CUdeviceptr * address, size_t size))                                         \
  X(cuMemAllocManaged, , (CUdeviceptr * address, size_t size, unsigned flags))                     \
  X(cuMemFree, _v2, (CUdeviceptr address))                                                         \
  X(cuMemGetInfo, _v2, (size_t *available, size_t *total))                                         \
  X(cuMemHostAlloc, , (void **address, size_t size, unsigned flags))                               \
  X(cuMemFreeHost, , (void *address))                                                              \
  X(cuMemHostRegister, _v2, (void *address, size_t size, unsigned flags))                          \
  X(cuMemHostUnregister, , (void *address))                                                        \
  X(cuPointerGetAttribute, , (void *value, CUpointer_attribute attribute, CUdeviceptr address))    \
  X(cuStreamCreate, , (CUstream * stream, unsigned flags))                                         \
  X(cuStreamQuery, , (CUstream stream))                                                            \
  X(cuStreamSynchronize, , (CUstream stream))                                                      \
  X(cuStreamWaitEvent, , (CUstream stream, CUevent event, unsigned flags))                         \
  X(cuMemcpyHtoDAsync, _v2, (CUdeviceptr to, const void *from, size_t size, CUstream stream))      \
  X(cuMemcpyDtoHAsync, _v2, (void *to, CUdeviceptr from, size_t size, CUstream stream))            \
  X(cuMemcpyAsync, , (CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream))             \
  X(cuMemcpy2DAsync, _v2, (const CUDA_MEMCPY2D *copy, CUstream stream))                            \
  X(cuMemsetD8Async, , (CUdeviceptr address, unsigned char byte, size_t size, CUstream stream))    \
  X(cuLaunchKernel, ,                                                                              \
    (CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,     \
     unsigned block_y, unsigned block_z, unsigned shared_size, CUstream stream, void **arguments,  \
     void **extra))                                                                                \
  X(cuGraphCreate, , (CUgraph * graph, unsigned flags))                                            \
  X(cuGraphAddKernelNode, ,                                                                        \
    (CUgraphNode * node, CUgraph graph, const CUgraphNode *earlier, size_t earlier_count,          \
     const CUDA_KERNEL_NODE_PARAMS_v1 *parameters))                                                \
  X(cuGraphInstantiateWithFlags, ,                                                                 \
    (CUgraphExec * runnable, CUgraph graph, unsigned long long flags))                             \
  X(cuGraphExecKernelNodeSetParams, ,                                                              \
    (CUgraphExec runnable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS_v1 *parameters))        \
  X(cuGraphLaunch, , (CUgraphExec runnable, CUstream stream))                                      \
  X(cuGraphExecDestroy, , (CUgraphExec runnable))                                                  \
  X(cuGraphDestroy, , (CUgraph graph))                                                             \
  X(cuEventCreate, , (CUevent * event, unsigned flags))                                            \
  X(cuEventRecord, , (CUevent event, CUstream stream))                                             \
  X(cuEventQuery, , (CUevent event))                                                               \
  X(cuEventElapsedTime, , (float *milliseconds, CUevent start, CUevent end))                       \
  X(cuEventSynchronize, , (CUevent event))

// X(type, name), in order
#define CUDA_MEMCPY2D_FIELDS(X)                                                                    \
  X(size_t, srcXInBytes)                                                                           \
  X(size_t, srcY)                                                                                  \
  X(CUmemorytype, srcMemoryType)                                                                   \
  X(const void *, srcHost)                                                                         \
  X(CUdeviceptr, srcDevice)                                                                        \
  X(CUarray, srcArray)                                                                             \
  X(size_t, srcPitch)                                                                              \
  X(size_t, dstXInBytes)                                                                           \
  X(size_t, dstY)                                                                                  \
  X(CUmemorytype, dstMemoryType)                                                                   \
  X(void *, dstHost)                                                                               \
  X(CUdeviceptr, dstDevice)                                                                        \
  X(CUarray, dstArray)                                                                             \
  X(size_t, dstPitch)                                                                              \
  X(size_t, WidthInBytes)                                                                          \
  X(size_t, Height)

#define CUDA_KERNEL_NODE_FIELDS(X)                                                                 \
  X(CUfunction, func)                                                                              \
  X(unsigned, gridDimX)                                                                            \
  X(unsigned, gridDimY)                                                                            \
  X(unsigned, gridDimZ)                                                                            \
  X(unsigned, blockDimX)                                                                           \
  X(unsigned, blockDimY)                                                                           \
  X(unsigned, blockDimZ)                                                                           \
  X(unsigned, sharedMemBytes)                                                                      \
  X(void **, kernelParams)                                                                         \
  X(void **, extra)

#define CUDA_DECLARE_FIELD(Type, name) Type name;

#ifndef CUDA_VERSION // the test takes these from cuda.h instead

typedef unsigned CUresult, CUdevice_attribute, CUfunction_attribute, CUpointer_attribute, CUlimit,
    CUmemorytype, CUjit_option, CUjitInputType; // enumerations there
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUlinkState_st *CUlinkState;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct CUgraphExec_st *CUgraphExec;
typedef struct CUarray_st *CUarray;

typedef struct {
  char bytes[16];
} CUuuid;

typedef struct {
  CUDA_MEMCPY2D_FIELDS(CUDA_DECLARE_FIELD)
} CUDA_MEMCPY2D;

typedef struct {
  CUDA_KERNEL_NODE_FIELDS(CUDA_DECLARE_FIELD)
} CUDA_KERNEL_NODE_PARAMS_v1;

#define CUDA_DECLARE_CONSTANT(name, value) name = (value),
enum { CUDA_CONSTANTS(CUDA_DECLARE_CONSTANT) };

#endif
