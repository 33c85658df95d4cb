// NVIDIA's driver library: opening it, and putting its error codes into words.
#pragma once

#include "backend/cuda/api.h"
#include "base/error.h"

typedef struct {
#define CUDA_DECLARE_POINTER(name, suffix, parameters) CUresult(*name) parameters;
  CUDA_FUNCTIONS(CUDA_DECLARE_POINTER)
  int version;    // 12040 for 12.4
  bool is_forked; // this is the child of a process that had started the driver
} CudaDriver;

// Constant once cuda_driver_start has succeeded.
extern CudaDriver cuda;

MUST_USE Error *cuda_driver_open(void);
MUST_USE Error *cuda_driver_start(void);
MUST_USE __attribute__((returns_nonnull)) Error *cuda_error(CUresult result, const char *call);

MUST_USE static inline Error *cuda_check(CUresult result, const char *call) {
  return UNLIKELY(result != CUDA_SUCCESS) ? cuda_error(result, call) : NULL;
}

// Calls the driver, and yields an Error pointer.
#define CUDA(function, ...) cuda_check(cuda.function(__VA_ARGS__), #function)
