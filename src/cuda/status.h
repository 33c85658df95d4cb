// The error codes of CUDA and HIP programs. Many programs check none, so what has a reason is also
// printed. A kernel's fault is sticky: each later use of its device returns it.
#pragma once

#include "include/cuda/ferry_cuda/calls.h"
#include "runtime/device.h"

#define CUDA_TRY(call)                                                                             \
  do {                                                                                             \
    FerryCudaStatus tried_ = (call);                                                               \
    if (UNLIKELY(tried_)) return tried_;                                                           \
  } while (0)

// Notes it as the calling thread's latest failure, and returns it.
FerryCudaStatus cuda_fail(FerryCudaStatus status);
// The same, with a warning. It takes `error` over, and succeeds if that is NULL.
FerryCudaStatus cuda_refuse(const char *call, FerryCudaStatus status, Error *error);
// The same for the result of work on `device`, whose code follows from the error.
FerryCudaStatus cuda_conclude(const char *call, const Device *device, Error *error);
// Fails if a kernel has faulted there.
FerryCudaStatus cuda_check_fault(const Device *device);
