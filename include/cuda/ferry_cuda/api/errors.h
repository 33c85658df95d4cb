// A part of api.h: the error codes.
typedef FerryCudaStatus __FERRY_NAME(Error_t);

#define __FERRY_STATUS(constant, name, number, text)                                               \
  constexpr FerryCudaStatus __FERRY_NAME(name) = FERRY_CUDA_##constant;
FERRY_CUDA_STATUSES(__FERRY_STATUS)
#undef __FERRY_STATUS

__FERRY_CALL(GetLastError)() { return ferry_cudart_last_error(true); }
__FERRY_CALL(PeekAtLastError)() { return ferry_cudart_last_error(false); }

static inline const char *__FERRY_NAME(GetErrorString)(FerryCudaStatus status) {
  return ferry_cudart_error_text(status);
}

static inline const char *__FERRY_NAME(GetErrorName)(FerryCudaStatus status) {
#define __FERRY_STATUS(constant, name, number, text)                                               \
  if (status == FERRY_CUDA_##constant) return __FERRY_PREFIX #name;
  FERRY_CUDA_STATUSES(__FERRY_STATUS)
#undef __FERRY_STATUS
  return ferry_cudart_error_text(status);
}
