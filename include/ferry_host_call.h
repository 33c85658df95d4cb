// Calling a host function from device code: see docs/device-code.md.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma omp begin declare target

// Runs `function` on the host with a copy of the `size` bytes at `data`, copies them back, and
// returns its result. `function` is an address that was taken on the host.
#if defined(__NVPTX__) || defined(__AMDGPU__)
long ferry_host_call(long (*function)(void *), void *data, size_t size);
#else
static inline long ferry_host_call(long (*function)(void *), void *data, size_t size) {
  (void)size;
  return function(data);
}
#endif

#pragma omp end declare target
#ifdef __cplusplus
}
#endif
