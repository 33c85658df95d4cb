#include "backend/cpu/immediate.h"

#include <string.h>

// No engine reads host memory behind the processor's back, so there is nothing to pin.
Error *cpu_page_lock(BackendDevice *device, void *host, size_t size) { return NULL; }

Error *cpu_page_unlock(BackendDevice *device, void *host) { return cpu_page_lock(device, host, 0); }

bool cpu_is_page_locked(BackendDevice *device, const void *host, size_t size) { return true; }

Error *cpu_copy_on_device(BackendDevice *device, BackendStream *stream, uintptr_t to,
                          uintptr_t from, size_t size) {
  memmove((void *)to, (void *)from, size);
  return NULL;
}

Error *cpu_copy(BackendDevice *device, BackendStream *stream, Direction direction,
                uintptr_t address, void *host, size_t size) {
  if (direction == TO_DEVICE)
    return cpu_copy_on_device(device, stream, address, (uintptr_t)host, size);
  return cpu_copy_on_device(device, stream, (uintptr_t)host, address, size);
}

Error *cpu_copy_rows(BackendDevice *device, BackendStream *stream, Direction direction,
                     const Rows *rows) {
  rows_copy_on_host(rows, direction);
  return NULL;
}

Error *cpu_fill(BackendDevice *device, BackendStream *stream, uintptr_t address, uint8_t byte,
                size_t size) {
  memset((void *)address, byte, size);
  return NULL;
}

Error *cpu_query(BackendDevice *device, BackendStream *stream, bool *is_idle) {
  *is_idle = true;
  return NULL;
}

Error *cpu_wait(BackendDevice *device, BackendStream *stream) { return NULL; }

Error *cpu_create_event(BackendDevice *device, BackendEvent **event) {
  *event = NULL;
  return NULL;
}

Error *cpu_record(BackendDevice *device, BackendStream *stream, BackendEvent *event) {
  return NULL;
}

Error *cpu_wait_for_event(BackendDevice *device, BackendEvent *event) { return NULL; }
