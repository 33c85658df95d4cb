// Calls through the host's addresses of functions.
#include "device/context.h"

// The device's address for the host's address of an `indirect` function. Any other stays as it is.
void *__llvm_omp_indirect_call_lookup(void *function) {
  const IndirectCall *calls = (const IndirectCall *)__omp_rtl_device_environment.indirect_calls;
  for (size_t low = 0, high = __omp_rtl_device_environment.indirect_call_count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (calls[middle].host == (uintptr_t)function) return (void *)calls[middle].device;
    if (calls[middle].host < (uintptr_t)function)
      low = middle + 1;
    else
      high = middle;
  }
  return function;
}
