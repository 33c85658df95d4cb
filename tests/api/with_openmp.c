// Both interfaces in one process: each works on memory that the other has allocated.
// REQUIRES: cpu
// RUN: %cc %s -I%build/lib/ferry/include/offload -lLLVMOffload -o %t && %run %t
#include "check.h"

#include <stdbool.h>

#include <OffloadAPI.h>

static ol_device_handle_t host, cpu;

static bool sort_device(ol_device_handle_t device, void *unused) {
  char name[256] = "";
  ol_device_type_t type;
  CHECK(!olGetDeviceInfo(device, OL_DEVICE_INFO_NAME, sizeof name, name));
  CHECK(!olGetDeviceInfo(device, OL_DEVICE_INFO_TYPE, sizeof type, &type));
  if (type == OL_DEVICE_TYPE_HOST) host = device;
  if (!cpu && strcmp(name, "CPU") == 0) cpu = device;
  return true;
}

int main(void) {
  long value = 20, *from_api = NULL, *from_openmp = omp_target_alloc(sizeof value, 0);
  CHECK(!olInit() && !olIterateDevices(sort_device, NULL));
  CHECK(!olMemAlloc(cpu, OL_ALLOC_TYPE_DEVICE, sizeof value, (void **)&from_api));
  CHECK(!olMemcpy(NULL, from_api, cpu, &value, host, sizeof value));
#pragma omp target is_device_ptr(from_api, from_openmp)
  *from_openmp = *from_api + !omp_is_initial_device();
  CHECK(!olMemcpy(NULL, &value, host, from_openmp, cpu, sizeof value));
  CHECK_EQUAL(value, 21);

  // OpenMP's devices and memory outlive the API's last user.
  CHECK(!olMemFree(from_api) && !olShutDown());
#pragma omp target is_device_ptr(from_openmp) map(from : value)
  value = *from_openmp + !omp_is_initial_device();
  CHECK_EQUAL(value, 22);
  omp_target_free(from_openmp, 0);
  return verdict();
}
