// The device calls of CUDA and HIP programs. Their devices are OpenMP's.
#include "base/export.h"
#include "cuda/status.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/host_runtime.h"
#include "runtime/program/grid.h"

#include <stdio.h>

FerryCudaStatus cuda_check_device(int number) {
  int count = policy_device_count();
  // The status alone would not tell why.
  if (!count && host_runtime_policy() != OFFLOAD_DISABLED) policy_warn(target_explain_absence());
  if (!count) return cuda_fail(FERRY_CUDA_NO_DEVICE);
  return number >= 0 && number < count ? FERRY_CUDA_SUCCESS : cuda_fail(FERRY_CUDA_INVALID_DEVICE);
}

EXPORT FerryCudaStatus ferry_cuda_count_devices(int *count) {
  if (!count) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  *count = policy_device_count();
  return cuda_check_device(0);
}

EXPORT FerryCudaStatus ferry_cuda_get_device(int *number) {
  if (!number) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  *number = omp_get_default_device();
  return cuda_check_device(*number);
}

EXPORT FerryCudaStatus ferry_cuda_set_device(int number) {
  FerryCudaStatus status = cuda_check_device(number);
  if (!status) omp_set_default_device(number);
  return status;
}

EXPORT FerryCudaStatus ferry_cuda_describe_device(FerryCudaProperties *properties, int number) {
  if (!properties) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  FerryCudaStatus status = cuda_check_device(number);
  if (status) return status;
  const DeviceInfo *info = &target_numbered(number)->device->info;
  int capability = text_starts_with(info->arch, "sm_") ? (int)strtol(info->arch + 3, NULL, 10) : 0;
  *properties = (FerryCudaProperties){
      .totalGlobalMem = info->memory_size,
      .sharedMemPerBlock = info->max_shared_size,
      .warpSize = (int)info->warp_size,
      .multiProcessorCount = (int)info->compute_units,
      .maxThreadsPerBlock = (int)info->max_team_size,
      .maxThreadsPerMultiProcessor = (int)info->max_threads_per_unit,
      .major = capability / 10,
      .minor = capability % 10,
  };
  snprintf(properties->name, sizeof properties->name, "%s", info->name);
  for (int axis = 0; axis < 3; axis++) {
    properties->maxThreadsDim[axis] = (int)grid_most_threads(info, axis);
    properties->maxGridSize[axis] = (int)MIN(info->max_teams[axis], INT32_MAX);
  }
  return FERRY_CUDA_SUCCESS;
}
