#include "cuda/status.h"

#include "base/export.h"
#include "base/log.h"
#include "openmp/abi/policy.h"
#include "runtime/host_call/kernel_exit.h"

#include <stdio.h>

static _Thread_local FerryCudaStatus latest;
static _Atomic(FerryCudaStatus) faults[MOST_TARGETS]; // by the device's number

FerryCudaStatus cuda_fail(FerryCudaStatus status) { return latest = status; }

FerryCudaStatus cuda_refuse(const char *call, FerryCudaStatus status, Error *error) {
  if (!error) return FERRY_CUDA_SUCCESS;
  policy_warn(error_wrap(error, "%s", call));
  return cuda_fail(status);
}

static const FerryCudaStatus statuses_of_faults[] = {
    [FAULT_OTHER] = FERRY_CUDA_LAUNCH_FAILURE,
    [FAULT_ADDRESS] = FERRY_CUDA_ILLEGAL_ADDRESS,
    [FAULT_ADDRESS_SPACE] = FERRY_CUDA_ADDRESS_SPACE,
    [FAULT_ALIGNMENT] = FERRY_CUDA_MISALIGNED,
    [FAULT_ASSERTION] = FERRY_CUDA_ASSERTION,
    [FAULT_INSTRUCTION] = FERRY_CUDA_ILLEGAL_INSTRUCTION,
    [FAULT_JUMP] = FERRY_CUDA_INVALID_JUMP,
    [FAULT_STACK] = FERRY_CUDA_STACK,
    [FAULT_TIMEOUT] = FERRY_CUDA_TIMEOUT,
};

// A fault reaches every thread that uses the device. The first tells.
static FerryCudaStatus note_fault(const Device *device, Error *error) {
  kernel_exit_honour();
  FerryCudaStatus none = FERRY_CUDA_SUCCESS;
  if (atomic_compare_exchange_strong(&faults[device->number], &none,
                                     statuses_of_faults[error_fault(error)])) {
    fflush(stdout); // which may hold the kernel's last words
    error = target_blame(target_numbered(device->number), error);
    log_error("error", error, NULL);
  }
  error_free(error);
  return cuda_check_fault(device);
}

// What a driver refuses without a fault is an address that it does not know, or the like.
FerryCudaStatus cuda_conclude(const char *call, const Device *device, Error *error) {
  if (!error) return FERRY_CUDA_SUCCESS;
  if (error_fault(error)) return note_fault(device, error);
  switch (error_kind(error)) {
  case ERROR_OUT_OF_MEMORY: return cuda_refuse(call, FERRY_CUDA_OUT_OF_MEMORY, error);
  case ERROR_UNAVAILABLE: return cuda_refuse(call, FERRY_CUDA_INITIALIZATION, error);
  default: return cuda_refuse(call, FERRY_CUDA_INVALID_VALUE, error);
  }
}

FerryCudaStatus cuda_check_fault(const Device *device) {
  kernel_exit_honour();
  FerryCudaStatus fault = faults[device->number];
  return fault ? cuda_fail(fault) : FERRY_CUDA_SUCCESS;
}

EXPORT FerryCudaStatus ferry_cudart_fail(FerryCudaStatus status) { return cuda_fail(status); }

EXPORT FerryCudaStatus ferry_cudart_last_error(int forgets) {
  FerryCudaStatus status = latest;
  if (forgets) latest = FERRY_CUDA_SUCCESS;
  return status;
}

EXPORT const char *ferry_cudart_error_text(FerryCudaStatus status) {
#define TEXT_IF_SAME(constant, name, number, text)                                                 \
  if (status == FERRY_CUDA_##constant) return text;
  FERRY_CUDA_STATUSES(TEXT_IF_SAME)
  return "unrecognized error code";
}
