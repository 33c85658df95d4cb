#include "backend/host/host_device.h"

#include "base/text.h"

#include <sys/sysinfo.h>

static uint64_t memory_and_swap(void) {
  struct sysinfo system;
  sysinfo(&system);
  return ((uint64_t)system.totalram + system.totalswap) * system.mem_unit;
}

DeviceInfo host_device_info(void) {
  return (DeviceInfo){
      .memory_size = memory_and_swap(),
      .runs_on_host = true,
      .shares_host_memory = true,
  };
}

Error *host_allocate(BackendDevice *device, MemoryKind kind, size_t size, uintptr_t *address) {
  // A system that overcommits would grant any size, and kill the process when it is used.
  uint64_t limit = memory_and_swap();
  void *memory;
  if (size > limit || posix_memalign(&memory, BACKEND_ALIGNMENT, size) != 0)
    return error_new(ERROR_OUT_OF_MEMORY, "out of memory: the machine has %s",
                     text_of_bytes(limit).chars);
  *address = (uintptr_t)memory;
  return NULL;
}

Error *host_release(BackendDevice *device, MemoryKind kind, uintptr_t address) {
  free((void *)address);
  return NULL;
}
