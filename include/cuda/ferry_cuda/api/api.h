// The runtime API, under the names that __FERRY_NAME makes: it is included once for CUDA's and once
// for HIP's. Nothing here is linked by these names, so a program may hold NVIDIA's runtime too.
#define __FERRY_CALL(name) static inline FerryCudaStatus __FERRY_NAME(name)
#define __FERRY_REQUIRE(condition)                                                                 \
  if (!(condition)) return ferry_cudart_fail(FERRY_CUDA_INVALID_VALUE)
#define __FERRY_TRY(call)                                                                          \
  if (FerryCudaStatus __status = (call)) return __status

#include "errors.h"

#include "devices.h"
#include "kernels.h"
#include "memory.h"
#include "streams.h"

#include "copies.h"

#undef __FERRY_TRY
#undef __FERRY_REQUIRE
#undef __FERRY_CALL
