// What libferry provides to the host code of CUDA and HIP programs, in C. The numbers are CUDA's,
// which HIP shares. All of it is thread-safe. A `call` is the name that the program used, for the
// messages, the log and the profile.
//
// Programs are built with this, so a signature never changes and a struct grows only at its end.
#pragma once

#include "statuses.h"

#include <stddef.h>

typedef enum {
  FERRY_CUDA_HOST_TO_HOST,
  FERRY_CUDA_HOST_TO_DEVICE,
  FERRY_CUDA_DEVICE_TO_HOST,
  FERRY_CUDA_DEVICE_TO_DEVICE,
  FERRY_CUDA_BY_ADDRESS,
} FerryCudaDirection;

typedef enum {
  FERRY_CUDA_PAGEABLE,
  FERRY_CUDA_PINNED,
  FERRY_CUDA_DEVICE,
  FERRY_CUDA_MANAGED,
} FerryCudaMemory;

// Handles. A null stream is the legacy one too.
typedef struct __ferry_stream *FerryCudaStream;
typedef struct __ferry_event *FerryCudaEvent;
enum { FERRY_CUDA_LEGACY_STREAM = 1, FERRY_CUDA_THREAD_STREAM = 2 };

enum { FERRY_CUDA_STREAM_NON_BLOCKING = 1 };
enum { FERRY_CUDA_EVENT_SLEEPS = 1, FERRY_CUDA_EVENT_UNTIMED = 2 };

typedef struct {
  unsigned x, y, z;
} FerryCudaSides;

// The next three have CUDA's names for their fields. What a driver does not tell is 0.
typedef struct {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  int warpSize, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor, regsPerBlock;
  int maxThreadsDim[3], maxGridSize[3];
  int major, minor;
  int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize;
  int asyncEngineCount, deviceOverlap, concurrentKernels, kernelExecTimeoutEnabled, computeMode;
  int integrated, ECCEnabled, isMultiGpuBoard, cooperativeLaunch;
  int canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess;
  int pageableMemoryAccess;
} FerryCudaProperties;

typedef struct {
  FerryCudaMemory type;
  int device;
  void *devicePointer, *hostPointer;
} FerryCudaPointer;

typedef struct {
  size_t sharedSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, maxDynamicSharedSizeBytes;
} FerryCudaKernel;

// `count` rows of `size` bytes. A fill has no `from`.
typedef struct {
  void *to;
  const void *from;
  size_t size, count, to_pitch, from_pitch;
} FerryCudaRows;

// Where a copy or fill goes, and whether it is the form that has Async in its name.
typedef struct {
  const char *call;
  FerryCudaStream stream;
  int is_async;
} FerryCudaOrder;

#ifdef __cplusplus
extern "C" {
#endif

// The calling thread's latest failure. The second makes `status` that, and returns it.
FerryCudaStatus ferry_cudart_last_error(int forgets);
FerryCudaStatus ferry_cudart_fail(FerryCudaStatus status);
const char *ferry_cudart_error_text(FerryCudaStatus status);

FerryCudaStatus ferry_cudart_count_devices(int *count);
FerryCudaStatus ferry_cudart_get_device(int *number);
FerryCudaStatus ferry_cudart_set_device(int number);
// The result lasts.
FerryCudaStatus ferry_cudart_describe_device(const FerryCudaProperties **properties, int number);
FerryCudaStatus ferry_cudart_wait_for_device(const char *call);
FerryCudaStatus ferry_cudart_reset_device(const char *call);

FerryCudaStatus ferry_cudart_allocate(const char *call, void **address, size_t size,
                                      FerryCudaMemory kind);
// `kind` is FERRY_CUDA_PINNED, or FERRY_CUDA_DEVICE for memory of any kind. It first waits for the
// stream, or if that is NULL for the whole device.
FerryCudaStatus ferry_cudart_free(const char *call, void *address, FerryCudaMemory kind,
                                  const FerryCudaStream *stream);
FerryCudaStatus ferry_cudart_register(const char *call, void *host, size_t size);
FerryCudaStatus ferry_cudart_unregister(const char *call, void *host);
FerryCudaStatus ferry_cudart_measure_memory(const char *call, size_t *free, size_t *total);
FerryCudaStatus ferry_cudart_describe_pointer(FerryCudaPointer *pointer, const void *address);
// The device's copy of the variable that the host knows as `symbol`.
FerryCudaStatus ferry_cudart_find_symbol(const char *call, const void *symbol, void **address,
                                         size_t *size);

FerryCudaStatus ferry_cudart_copy(FerryCudaOrder order, FerryCudaRows rows,
                                  FerryCudaDirection direction);
FerryCudaStatus ferry_cudart_fill(FerryCudaOrder order, FerryCudaRows rows, int byte);

FerryCudaStatus ferry_cudart_create_stream(const char *call, FerryCudaStream *stream,
                                           unsigned flags);
FerryCudaStatus ferry_cudart_destroy_stream(FerryCudaStream stream);
FerryCudaStatus ferry_cudart_get_stream_flags(const char *call, FerryCudaStream stream,
                                              unsigned *flags);
FerryCudaStatus ferry_cudart_query_stream(const char *call, FerryCudaStream stream);
FerryCudaStatus ferry_cudart_wait_for_stream(const char *call, FerryCudaStream stream);
// The first is left out once the stream has failed. The second is then called with the failure.
typedef void (*FerryCudaCallback)(FerryCudaStream stream, FerryCudaStatus status, void *argument);
FerryCudaStatus ferry_cudart_add_function(const char *call, FerryCudaStream stream,
                                          void (*function)(void *argument), void *argument);
FerryCudaStatus ferry_cudart_add_callback(const char *call, FerryCudaStream stream,
                                          FerryCudaCallback callback, void *argument);

FerryCudaStatus ferry_cudart_create_event(const char *call, FerryCudaEvent *event, unsigned flags);
FerryCudaStatus ferry_cudart_destroy_event(FerryCudaEvent event);
FerryCudaStatus ferry_cudart_record(const char *call, FerryCudaEvent event, FerryCudaStream stream);
FerryCudaStatus ferry_cudart_query_event(const char *call, FerryCudaEvent event);
FerryCudaStatus ferry_cudart_wait_for_event(const char *call, FerryCudaEvent event);
FerryCudaStatus ferry_cudart_order_after(const char *call, FerryCudaStream stream,
                                         FerryCudaEvent event);
FerryCudaStatus ferry_cudart_time_between(const char *call, float *milliseconds,
                                          FerryCudaEvent start, FerryCudaEvent end);

// `arguments` holds the address of each of the kernel's.
FerryCudaStatus ferry_cudart_launch(const char *call, const void *kernel, FerryCudaSides blocks,
                                    FerryCudaSides threads, void **arguments, size_t shared_size,
                                    FerryCudaStream stream);
// Writes `size` bytes at most.
FerryCudaStatus ferry_cudart_describe_kernel(const char *call, const void *kernel,
                                             FerryCudaKernel *facts, size_t size);
// How many such blocks one multiprocessor holds at once.
FerryCudaStatus ferry_cudart_count_resident(const char *call, const void *kernel, int threads,
                                            size_t shared_size, int *blocks);
// The largest block size of those that keep the most threads resident.
FerryCudaStatus ferry_cudart_find_fullest(const char *call, const void *kernel, size_t shared_size,
                                          int *threads);

#ifdef __cplusplus
}
#endif
