// The runtime API, under the names that __FERRY_NAME makes: it is included once for CUDA's and once
// for HIP's. Every call has finished when it returns, so a stream is only a name and an event only
// a time. Nothing here is linked by these names, so a program may hold NVIDIA's runtime too.
#define __FERRY_CALL(name) static inline FerryCudaStatus __FERRY_NAME(name)

typedef FerryCudaStatus __FERRY_NAME(Error_t);
typedef FerryCudaDirection __FERRY_NAME(MemcpyKind);
typedef struct __ferry_stream *__FERRY_NAME(Stream_t);
typedef timespec *__FERRY_NAME(Event_t);

constexpr FerryCudaStatus __FERRY_NAME(Success) = FERRY_CUDA_SUCCESS;
constexpr FerryCudaStatus __FERRY_NAME(ErrorInvalidValue) = FERRY_CUDA_INVALID_VALUE;
constexpr FerryCudaStatus __FERRY_NAME(ErrorMemoryAllocation) = FERRY_CUDA_OUT_OF_MEMORY;
constexpr FerryCudaStatus
    __FERRY_NAME(ErrorInvalidConfiguration) = FERRY_CUDA_INVALID_CONFIGURATION;
constexpr FerryCudaStatus __FERRY_NAME(ErrorInvalidSymbol) = FERRY_CUDA_INVALID_SYMBOL;
constexpr FerryCudaStatus __FERRY_NAME(ErrorNoDevice) = FERRY_CUDA_NO_DEVICE;
constexpr FerryCudaStatus __FERRY_NAME(ErrorInvalidDevice) = FERRY_CUDA_INVALID_DEVICE;

constexpr FerryCudaDirection __FERRY_NAME(MemcpyHostToHost) = FERRY_CUDA_HOST_TO_HOST;
constexpr FerryCudaDirection __FERRY_NAME(MemcpyHostToDevice) = FERRY_CUDA_HOST_TO_DEVICE;
constexpr FerryCudaDirection __FERRY_NAME(MemcpyDeviceToHost) = FERRY_CUDA_DEVICE_TO_HOST;
constexpr FerryCudaDirection __FERRY_NAME(MemcpyDeviceToDevice) = FERRY_CUDA_DEVICE_TO_DEVICE;
constexpr FerryCudaDirection __FERRY_NAME(MemcpyDefault) = FERRY_CUDA_BY_ADDRESS;

// Hints, of which Ferry needs none.
enum : unsigned {
  __FERRY_NAME(StreamDefault) = 0,
  __FERRY_NAME(StreamNonBlocking) = 1,
  __FERRY_NAME(EventDefault) = 0,
  __FERRY_NAME(EventBlockingSync) = 1,
  __FERRY_NAME(EventDisableTiming) = 2,
  __FERRY_NAME(HostAllocDefault) = 0,
  __FERRY_NAME(HostAllocPortable) = 1,
  __FERRY_NAME(HostAllocMapped) = 2,
  __FERRY_NAME(HostAllocWriteCombined) = 4,
  __FERRY_NAME(MemAttachGlobal) = 1,
  __FERRY_NAME(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  __FERRY_NAME(FuncAttributePreferredSharedMemoryCarveout) = 9,
};
constexpr int __FERRY_NAME(CpuDeviceId) = -1;
template <class Kernel> __FERRY_CALL(FuncSetAttribute)(Kernel *, unsigned, int) {
  return FERRY_CUDA_SUCCESS;
}
__FERRY_CALL(MemPrefetchAsync)(const void *, size_t, int, __ferry_stream * = nullptr) {
  return FERRY_CUDA_SUCCESS;
}

__FERRY_CALL(GetLastError)() { return ferry_cuda_last_error(true); }
__FERRY_CALL(PeekAtLastError)() { return ferry_cuda_last_error(false); }
static inline const char *__FERRY_NAME(GetErrorString)(FerryCudaStatus status) {
  return ferry_cuda_error_text(status);
}
static inline const char *__FERRY_NAME(GetErrorName)(FerryCudaStatus status) {
#define __FERRY_TEXT(name) #name
#define __FERRY_EXPANDED_TEXT(name) __FERRY_TEXT(name)
#define __FERRY_CASE(name)                                                                         \
  case __FERRY_NAME(name): return __FERRY_EXPANDED_TEXT(__FERRY_NAME(name))
  switch (status) {
    __FERRY_CASE(Success);
    __FERRY_CASE(ErrorInvalidValue);
    __FERRY_CASE(ErrorMemoryAllocation);
    __FERRY_CASE(ErrorInvalidConfiguration);
    __FERRY_CASE(ErrorInvalidSymbol);
    __FERRY_CASE(ErrorNoDevice);
    __FERRY_CASE(ErrorInvalidDevice);
  }
  return ferry_cuda_error_text(status);
}

__FERRY_CALL(GetDeviceCount)(int *count) { return ferry_cuda_count_devices(count); }
__FERRY_CALL(GetDevice)(int *number) { return ferry_cuda_get_device(number); }
__FERRY_CALL(SetDevice)(int number) { return ferry_cuda_set_device(number); }
__FERRY_CALL(GetDeviceProperties)(FerryCudaProperties *properties, int number) {
  return ferry_cuda_describe_device(properties, number);
}
__FERRY_CALL(DeviceSynchronize)() { return FERRY_CUDA_SUCCESS; }
__FERRY_CALL(DeviceReset)() { return ferry_cuda_free_all(); }

template <class T> __FERRY_CALL(Malloc)(T **address, size_t size) {
  return ferry_cuda_allocate((void **)address, size, FERRY_CUDA_DEVICE);
}
template <class T> __FERRY_CALL(MallocManaged)(T **address, size_t size, unsigned = 1) {
  return ferry_cuda_allocate((void **)address, size, FERRY_CUDA_MANAGED);
}
template <class T> __FERRY_CALL(MallocHost)(T **address, size_t size) {
  return ferry_cuda_allocate((void **)address, size, FERRY_CUDA_PINNED);
}
template <class T> __FERRY_CALL(HostAlloc)(T **address, size_t size, unsigned) {
  return __FERRY_NAME(MallocHost)(address, size);
}
template <class T>
__FERRY_CALL(MallocPitch)(T **address, size_t *pitch, size_t width, size_t rows) {
  size_t size;
  *pitch = (width + 255) / 256 * 256;
  bool is_too_large = *pitch < width || __builtin_mul_overflow(*pitch, rows, &size);
  return __FERRY_NAME(Malloc)(address, is_too_large ? ~(size_t)0 : size);
}
__FERRY_CALL(Free)(void *address) { return ferry_cuda_free(address); }
__FERRY_CALL(FreeHost)(void *address) { return ferry_cuda_free(address); }

__FERRY_CALL(Memcpy)(void *to, const void *from, size_t size, FerryCudaDirection direction) {
  return ferry_cuda_copy(to, from, size, direction);
}
__FERRY_CALL(MemcpyAsync)(void *to, const void *from, size_t size, FerryCudaDirection direction,
                          __ferry_stream * = nullptr) {
  return ferry_cuda_copy(to, from, size, direction);
}
__FERRY_CALL(Memcpy2D)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t rows, FerryCudaDirection direction) {
  return ferry_cuda_copy_rows(to, to_pitch, from, from_pitch, width, rows, direction);
}
__FERRY_CALL(Memset)(void *to, int byte, size_t size) { return ferry_cuda_fill(to, byte, size); }
__FERRY_CALL(MemsetAsync)(void *to, int byte, size_t size, __ferry_stream * = nullptr) {
  return ferry_cuda_fill(to, byte, size);
}

template <class T> __FERRY_CALL(GetSymbolAddress)(void **address, const T &symbol) {
  return ferry_cuda_find_symbol(address, (const void *)&symbol, sizeof symbol);
}
template <class T>
__FERRY_CALL(MemcpyToSymbol)(const T &symbol, const void *from, size_t size, size_t offset = 0,
                             FerryCudaDirection direction = FERRY_CUDA_HOST_TO_DEVICE) {
  void *to;
  FerryCudaStatus status = __FERRY_NAME(GetSymbolAddress)(&to, symbol);
  if (status) return status;
  return ferry_cuda_copy(offset < sizeof symbol ? (char *)to + offset : nullptr, from, size,
                         direction);
}
template <class T>
__FERRY_CALL(MemcpyFromSymbol)(void *to, const T &symbol, size_t size, size_t offset = 0,
                               FerryCudaDirection direction = FERRY_CUDA_DEVICE_TO_HOST) {
  void *from;
  FerryCudaStatus status = __FERRY_NAME(GetSymbolAddress)(&from, symbol);
  if (status) return status;
  return ferry_cuda_copy(to, offset < sizeof symbol ? (char *)from + offset : nullptr, size,
                         direction);
}

__FERRY_CALL(StreamCreate)(__ferry_stream **stream) {
  *stream = nullptr;
  return FERRY_CUDA_SUCCESS;
}
__FERRY_CALL(StreamCreateWithFlags)(__ferry_stream **stream, unsigned) {
  return __FERRY_NAME(StreamCreate)(stream);
}
__FERRY_CALL(StreamQuery)(__ferry_stream *) { return FERRY_CUDA_SUCCESS; }
__FERRY_CALL(StreamSynchronize)(__ferry_stream *) { return FERRY_CUDA_SUCCESS; }
__FERRY_CALL(StreamWaitEvent)(__ferry_stream *, timespec *, unsigned = 0) {
  return FERRY_CUDA_SUCCESS;
}
__FERRY_CALL(StreamDestroy)(__ferry_stream *) { return FERRY_CUDA_SUCCESS; }

__FERRY_CALL(EventCreate)(timespec **event) {
  *event = (timespec *)calloc(1, sizeof **event);
  return *event ? FERRY_CUDA_SUCCESS : FERRY_CUDA_OUT_OF_MEMORY;
}
__FERRY_CALL(EventCreateWithFlags)(timespec **event, unsigned) {
  return __FERRY_NAME(EventCreate)(event);
}
__FERRY_CALL(EventRecord)(timespec *event, __ferry_stream * = nullptr) {
  clock_gettime(CLOCK_MONOTONIC, event);
  return FERRY_CUDA_SUCCESS;
}
__FERRY_CALL(EventQuery)(timespec *) { return FERRY_CUDA_SUCCESS; }
__FERRY_CALL(EventSynchronize)(timespec *) { return FERRY_CUDA_SUCCESS; }
__FERRY_CALL(EventElapsedTime)(float *milliseconds, timespec *start, timespec *end) {
  *milliseconds = (end->tv_sec - start->tv_sec) * 1e3 + (end->tv_nsec - start->tv_nsec) * 1e-6;
  return FERRY_CUDA_SUCCESS;
}
__FERRY_CALL(EventDestroy)(timespec *event) {
  free(event);
  return FERRY_CUDA_SUCCESS;
}

#undef __FERRY_CALL
