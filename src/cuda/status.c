#include "cuda/status.h"

#include "base/export.h"

static _Thread_local FerryCudaStatus latest;

FerryCudaStatus cuda_fail(FerryCudaStatus status) { return latest = status; }

EXPORT FerryCudaStatus ferry_cuda_last_error(int forgets) {
  FerryCudaStatus status = latest;
  if (forgets) latest = FERRY_CUDA_SUCCESS;
  return status;
}

EXPORT const char *ferry_cuda_error_text(FerryCudaStatus status) {
  switch (status) {
  case FERRY_CUDA_SUCCESS: return "no error";
  case FERRY_CUDA_INVALID_VALUE: return "invalid argument";
  case FERRY_CUDA_OUT_OF_MEMORY: return "out of memory";
  case FERRY_CUDA_INVALID_CONFIGURATION: return "the grid has no blocks";
  case FERRY_CUDA_INVALID_SYMBOL: return "not a device variable";
  case FERRY_CUDA_NO_DEVICE: return "no device can run this program";
  case FERRY_CUDA_INVALID_DEVICE: return "no such device";
  }
  return "unknown error";
}
