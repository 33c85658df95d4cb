// A part of api.h: copies and fills.
typedef FerryCudaDirection __FERRY_NAME(MemcpyKind);
constexpr FerryCudaDirection __FERRY_NAME(MemcpyHostToHost) = FERRY_CUDA_HOST_TO_HOST;
constexpr FerryCudaDirection __FERRY_NAME(MemcpyHostToDevice) = FERRY_CUDA_HOST_TO_DEVICE;
constexpr FerryCudaDirection __FERRY_NAME(MemcpyDeviceToHost) = FERRY_CUDA_DEVICE_TO_HOST;
constexpr FerryCudaDirection __FERRY_NAME(MemcpyDeviceToDevice) = FERRY_CUDA_DEVICE_TO_DEVICE;
constexpr FerryCudaDirection __FERRY_NAME(MemcpyDefault) = FERRY_CUDA_BY_ADDRESS;

#define __FERRY_PLAIN {__func__, __ferry_choose(nullptr), false}
#define __FERRY_ASYNC {__func__, __ferry_choose(stream), true}
#define __FERRY_ROW(to, from) {to, from, size, 1, size, size}

__FERRY_CALL(Memcpy)(void *to, const void *from, size_t size, FerryCudaDirection direction) {
  return ferry_cudart_copy(__FERRY_PLAIN, __FERRY_ROW(to, from), direction);
}
__FERRY_CALL(MemcpyAsync)(void *to, const void *from, size_t size, FerryCudaDirection direction,
                          FerryCudaStream stream = nullptr) {
  return ferry_cudart_copy(__FERRY_ASYNC, __FERRY_ROW(to, from), direction);
}

// The addresses tell the devices.
__FERRY_CALL(MemcpyPeer)(void *to, int, const void *from, int, size_t size) {
  return ferry_cudart_copy(__FERRY_PLAIN, __FERRY_ROW(to, from), FERRY_CUDA_DEVICE_TO_DEVICE);
}
__FERRY_CALL(MemcpyPeerAsync)(void *to, int, const void *from, int, size_t size,
                              FerryCudaStream stream = nullptr) {
  return ferry_cudart_copy(__FERRY_ASYNC, __FERRY_ROW(to, from), FERRY_CUDA_DEVICE_TO_DEVICE);
}

__FERRY_CALL(Memcpy2D)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t rows, FerryCudaDirection direction) {
  return ferry_cudart_copy(__FERRY_PLAIN, {to, from, width, rows, to_pitch, from_pitch}, direction);
}
__FERRY_CALL(Memcpy2DAsync)(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t rows, FerryCudaDirection direction,
                            FerryCudaStream stream = nullptr) {
  return ferry_cudart_copy(__FERRY_ASYNC, {to, from, width, rows, to_pitch, from_pitch}, direction);
}

__FERRY_CALL(Memset)(void *to, int byte, size_t size) {
  return ferry_cudart_fill(__FERRY_PLAIN, __FERRY_ROW(to, nullptr), byte);
}
__FERRY_CALL(MemsetAsync)(void *to, int byte, size_t size, FerryCudaStream stream = nullptr) {
  return ferry_cudart_fill(__FERRY_ASYNC, __FERRY_ROW(to, nullptr), byte);
}
__FERRY_CALL(Memset2D)(void *to, size_t pitch, int byte, size_t width, size_t rows) {
  return ferry_cudart_fill(__FERRY_PLAIN, {to, nullptr, width, rows, pitch, pitch}, byte);
}
__FERRY_CALL(Memset2DAsync)(void *to, size_t pitch, int byte, size_t width, size_t rows,
                            FerryCudaStream stream = nullptr) {
  return ferry_cudart_fill(__FERRY_ASYNC, {to, nullptr, width, rows, pitch, pitch}, byte);
}

// Declares `part`, the address of `size` bytes at `offset` in the device's copy of `symbol`.
#define __FERRY_FIND_PART()                                                                        \
  void *part;                                                                                      \
  size_t whole;                                                                                    \
  __FERRY_TRY(ferry_cudart_find_symbol(__func__, symbol, &part, &whole));                          \
  __FERRY_REQUIRE(offset <= whole && size <= whole - offset);                                      \
  part = (char *)part + offset

__FERRY_CALL(MemcpyToSymbol)(const void *symbol, const void *from, size_t size, size_t offset = 0,
                             FerryCudaDirection direction = FERRY_CUDA_HOST_TO_DEVICE) {
  __FERRY_FIND_PART();
  return ferry_cudart_copy(__FERRY_PLAIN, __FERRY_ROW(part, from), direction);
}
__FERRY_CALL(MemcpyToSymbolAsync)(const void *symbol, const void *from, size_t size,
                                  size_t offset = 0,
                                  FerryCudaDirection direction = FERRY_CUDA_HOST_TO_DEVICE,
                                  FerryCudaStream stream = nullptr) {
  __FERRY_FIND_PART();
  return ferry_cudart_copy(__FERRY_ASYNC, __FERRY_ROW(part, from), direction);
}
__FERRY_CALL(MemcpyFromSymbol)(void *to, const void *symbol, size_t size, size_t offset = 0,
                               FerryCudaDirection direction = FERRY_CUDA_DEVICE_TO_HOST) {
  __FERRY_FIND_PART();
  return ferry_cudart_copy(__FERRY_PLAIN, __FERRY_ROW(to, part), direction);
}
__FERRY_CALL(MemcpyFromSymbolAsync)(void *to, const void *symbol, size_t size, size_t offset = 0,
                                    FerryCudaDirection direction = FERRY_CUDA_DEVICE_TO_HOST,
                                    FerryCudaStream stream = nullptr) {
  __FERRY_FIND_PART();
  return ferry_cudart_copy(__FERRY_ASYNC, __FERRY_ROW(to, part), direction);
}

template <class T>
__FERRY_CALL(MemcpyToSymbol)(const T &symbol, const void *from, size_t size, size_t offset = 0,
                             FerryCudaDirection direction = FERRY_CUDA_HOST_TO_DEVICE) {
  return __FERRY_NAME(MemcpyToSymbol)(__FERRY_ADDRESS(symbol), from, size, offset, direction);
}
template <class T>
__FERRY_CALL(MemcpyToSymbolAsync)(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                  FerryCudaDirection direction = FERRY_CUDA_HOST_TO_DEVICE,
                                  FerryCudaStream stream = nullptr) {
  return __FERRY_NAME(MemcpyToSymbolAsync)(__FERRY_ADDRESS(symbol), from, size, offset, direction,
                                           stream);
}
template <class T>
__FERRY_CALL(MemcpyFromSymbol)(void *to, const T &symbol, size_t size, size_t offset = 0,
                               FerryCudaDirection direction = FERRY_CUDA_DEVICE_TO_HOST) {
  return __FERRY_NAME(MemcpyFromSymbol)(to, __FERRY_ADDRESS(symbol), size, offset, direction);
}
template <class T>
__FERRY_CALL(MemcpyFromSymbolAsync)(void *to, const T &symbol, size_t size, size_t offset = 0,
                                    FerryCudaDirection direction = FERRY_CUDA_DEVICE_TO_HOST,
                                    FerryCudaStream stream = nullptr) {
  return __FERRY_NAME(MemcpyFromSymbolAsync)(to, __FERRY_ADDRESS(symbol), size, offset, direction,
                                             stream);
}

#undef __FERRY_FIND_PART
#undef __FERRY_ROW
#undef __FERRY_ASYNC
#undef __FERRY_PLAIN
