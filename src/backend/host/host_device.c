#include "backend/host/host_device.h"

#include "base/text.h"

#include <string.h>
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
      .is_synchronous = true,
      .host_addressable = true,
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

// No engine reads host memory behind the processor's back, so there is nothing to pin.
Error *host_page_lock(BackendDevice *device, void *host, size_t size) { return NULL; }

Error *host_page_unlock(BackendDevice *device, void *host) {
  return host_page_lock(device, host, 0);
}

bool host_is_page_locked(BackendDevice *device, const void *host, size_t size) { return true; }

Error *host_copy_on_device(BackendDevice *device, BackendStream *stream, uintptr_t to,
                           uintptr_t from, size_t size) {
  memmove((void *)to, (void *)from, size);
  return NULL;
}

Error *host_copy(BackendDevice *device, BackendStream *stream, Direction direction,
                 uintptr_t address, void *host, size_t size) {
  if (direction == TO_DEVICE)
    return host_copy_on_device(device, stream, address, (uintptr_t)host, size);
  return host_copy_on_device(device, stream, (uintptr_t)host, address, size);
}

Error *host_copy_rows(BackendDevice *device, BackendStream *stream, Direction direction,
                      const Rows *rows) {
  rows_copy_on_host(rows, direction);
  return NULL;
}

Error *host_fill(BackendDevice *device, BackendStream *stream, uintptr_t address, uint8_t byte,
                 size_t size) {
  memset((void *)address, byte, size);
  return NULL;
}

Error *host_query(BackendDevice *device, BackendStream *stream, bool *is_idle) {
  *is_idle = true;
  return NULL;
}

Error *host_wait_for_stream(BackendDevice *device, BackendStream *stream) { return NULL; }

Error *host_create_event(BackendDevice *device, BackendEvent **event) {
  *event = NULL;
  return NULL;
}

Error *host_record(BackendDevice *device, BackendStream *stream, BackendEvent *event) {
  return NULL;
}

Error *host_wait_for_event(BackendDevice *device, BackendEvent *event) { return NULL; }
