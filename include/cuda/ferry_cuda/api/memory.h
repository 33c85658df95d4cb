// A part of api.h: allocations, page-locking and variables.
typedef FerryCudaMemory __FERRY_NAME(MemoryType);
constexpr FerryCudaMemory __FERRY_NAME(MemoryTypeUnregistered) = FERRY_CUDA_PAGEABLE;
constexpr FerryCudaMemory __FERRY_NAME(MemoryTypeHost) = FERRY_CUDA_PINNED;
constexpr FerryCudaMemory __FERRY_NAME(MemoryTypeDevice) = FERRY_CUDA_DEVICE;
constexpr FerryCudaMemory __FERRY_NAME(MemoryTypeManaged) = FERRY_CUDA_MANAGED;

// Hints. Page-locked memory is always portable and mapped.
enum : unsigned {
  __FERRY_NAME(HostAllocDefault) = 0,
  __FERRY_NAME(HostAllocPortable) = 1,
  __FERRY_NAME(HostAllocMapped) = 2,
  __FERRY_NAME(HostAllocWriteCombined) = 4,
  __FERRY_NAME(HostRegisterDefault) = 0,
  __FERRY_NAME(HostRegisterPortable) = 1,
  __FERRY_NAME(HostRegisterMapped) = 2,
  __FERRY_NAME(MemAttachGlobal) = 1,
};
enum __FERRY_NAME(MemoryAdvise) {
  __FERRY_NAME(MemAdviseSetReadMostly) = 1,
  __FERRY_NAME(MemAdviseUnsetReadMostly),
  __FERRY_NAME(MemAdviseSetPreferredLocation),
  __FERRY_NAME(MemAdviseUnsetPreferredLocation),
  __FERRY_NAME(MemAdviseSetAccessedBy),
  __FERRY_NAME(MemAdviseUnsetAccessedBy),
};
constexpr int __FERRY_NAME(CpuDeviceId) = -1;
__FERRY_CALL(MemPrefetchAsync)(const void *, size_t, int, FerryCudaStream = nullptr) {
  return FERRY_CUDA_SUCCESS;
}
__FERRY_CALL(MemAdvise)(const void *, size_t, __FERRY_NAME(MemoryAdvise), int) {
  return FERRY_CUDA_SUCCESS;
}

template <class T> __FERRY_CALL(Malloc)(T **address, size_t size) {
  return ferry_cudart_allocate(__func__, (void **)address, size, FERRY_CUDA_DEVICE);
}
template <class T> __FERRY_CALL(MallocAsync)(T **address, size_t size, FerryCudaStream) {
  return ferry_cudart_allocate(__func__, (void **)address, size, FERRY_CUDA_DEVICE);
}
template <class T> __FERRY_CALL(MallocManaged)(T **address, size_t size, unsigned = 1) {
  return ferry_cudart_allocate(__func__, (void **)address, size, FERRY_CUDA_MANAGED);
}
template <class T> __FERRY_CALL(MallocHost)(T **address, size_t size, unsigned = 0) {
  return ferry_cudart_allocate(__func__, (void **)address, size, FERRY_CUDA_PINNED);
}
template <class T> __FERRY_CALL(HostAlloc)(T **address, size_t size, unsigned) {
  return ferry_cudart_allocate(__func__, (void **)address, size, FERRY_CUDA_PINNED);
}
template <class T>
__FERRY_CALL(MallocPitch)(T **address, size_t *pitch, size_t width, size_t rows) {
  size_t size;
  __FERRY_REQUIRE(pitch);
  *pitch = (width + 255) / 256 * 256;
  if (*pitch < width || __builtin_mul_overflow(*pitch, rows, &size)) size = ~(size_t)0;
  return ferry_cudart_allocate(__func__, (void **)address, size, FERRY_CUDA_DEVICE);
}

__FERRY_CALL(Free)(void *address) {
  return ferry_cudart_free(__func__, address, FERRY_CUDA_DEVICE, nullptr);
}
__FERRY_CALL(FreeAsync)(void *address, FerryCudaStream stream) {
  stream = __ferry_choose(stream);
  return ferry_cudart_free(__func__, address, FERRY_CUDA_DEVICE, &stream);
}
__FERRY_CALL(FreeHost)(void *address) {
  return ferry_cudart_free(__func__, address, FERRY_CUDA_PINNED, nullptr);
}

__FERRY_CALL(HostRegister)(void *host, size_t size, unsigned) {
  return ferry_cudart_register(__func__, host, size);
}
__FERRY_CALL(HostUnregister)(void *host) { return ferry_cudart_unregister(__func__, host); }

__FERRY_CALL(MemGetInfo)(size_t *free, size_t *total) {
  return ferry_cudart_measure_memory(__func__, free, total);
}
__FERRY_CALL(PointerGetAttributes)(FerryCudaPointer *pointer, const void *address) {
  return ferry_cudart_describe_pointer(pointer, address);
}
template <class T> __FERRY_CALL(HostGetDevicePointer)(T **address, void *host, unsigned) {
  FerryCudaPointer pointer;
  __FERRY_TRY(ferry_cudart_describe_pointer(&pointer, host));
  __FERRY_REQUIRE(address && pointer.devicePointer && pointer.hostPointer);
  *address = (T *)pointer.devicePointer;
  return FERRY_CUDA_SUCCESS;
}

// Each call that takes a symbol takes the variable itself, or its address as in C.
__FERRY_CALL(GetSymbolAddress)(void **address, const void *symbol) {
  size_t size;
  return ferry_cudart_find_symbol(__func__, symbol, address, &size);
}
template <class T> __FERRY_CALL(GetSymbolAddress)(void **address, const T &symbol) {
  return __FERRY_NAME(GetSymbolAddress)(address, __FERRY_ADDRESS(symbol));
}
__FERRY_CALL(GetSymbolSize)(size_t *size, const void *symbol) {
  void *address;
  return ferry_cudart_find_symbol(__func__, symbol, &address, size);
}
template <class T> __FERRY_CALL(GetSymbolSize)(size_t *size, const T &symbol) {
  return __FERRY_NAME(GetSymbolSize)(size, __FERRY_ADDRESS(symbol));
}
