#include "cuda/devices.h"

#include "base/export.h"
#include "openmp/abi/crash.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/host_runtime.h"
#include "openmp/preparation.h"

enum { NO_DEVICE = -1 };

// A thread follows OpenMP's default device until it chooses one. Its choice then outlasts parallel
// regions, each of which has a default of its own, but not a new default outside them.
static _Thread_local struct {
  int chosen;
  int outer_default; // as it last stood outside any region
} thread = {NO_DEVICE, NO_DEVICE};

static int current_number(void) {
  int usual = omp_get_default_device();
  if (usual != thread.outer_default && !omp_get_level()) {
    if (thread.outer_default != NO_DEVICE) thread.chosen = NO_DEVICE;
    thread.outer_default = usual;
  }
  return thread.chosen == NO_DEVICE ? usual : thread.chosen;
}

// The status alone would not tell why.
static FerryCudaStatus explain_absence(void) {
  policy_warn(host_runtime_policy() == OFFLOAD_DISABLED
                  ? error_new(ERROR_UNAVAILABLE, "OMP_TARGET_OFFLOAD disables offloading")
                  : target_explain_absence());
  return cuda_fail(FERRY_CUDA_NO_DEVICE);
}

FerryCudaStatus cuda_check_device(int number) {
  int count = policy_device_count();
  if (!count) return explain_absence();
  return number >= 0 && number < count ? FERRY_CUDA_SUCCESS : cuda_fail(FERRY_CUDA_INVALID_DEVICE);
}

FerryCudaStatus cuda_use_device(const char *call, Target **target) {
  int number = current_number();
  FerryCudaStatus status = cuda_check_device(number);
  if (status == FERRY_CUDA_INVALID_DEVICE)
    return cuda_refuse(call, status,
                       error_advise(error_new(ERROR_INVALID, "there is no device %d", number),
                                    "check OMP_DEFAULT_DEVICE"));
  CUDA_TRY(status);
  *target = target_numbered(number);
  CUDA_TRY(cuda_check_fault((*target)->device));
  crash_watch();
  return cuda_refuse(call, FERRY_CUDA_UNAVAILABLE, target_blame(*target, target_prepare(*target)));
}

EXPORT FerryCudaStatus ferry_cudart_count_devices(int *count) {
  if (!count) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  *count = policy_device_count();
  return cuda_check_device(0);
}

EXPORT FerryCudaStatus ferry_cudart_get_device(int *number) {
  if (!number) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  *number = current_number();
  return cuda_check_device(*number);
}

EXPORT FerryCudaStatus ferry_cudart_set_device(int number) {
  CUDA_TRY(cuda_check_device(number));
  omp_set_default_device(number);
  thread.chosen = number;
  if (!omp_get_level()) thread.outer_default = number;
  return FERRY_CUDA_SUCCESS;
}
