#include "runtime/memory/allocations.h"

#include "runtime/memory/pool.h"

#include <inttypes.h>

// CUDA promises the full alignment whatever the size, and a pool aligns by size.
static Error *obtain(MemoryRange *range) {
  const Device *device = range->device;
  if (range->kind != MEMORY_DEVICE)
    return device->backend->allocate(device->handle, range->kind, range->size, &range->address);
  size_t size = range->api == API_CUDA ? MAX(range->size, BACKEND_ALIGNMENT) : range->size;
  return pool_allocate(device->pool, size, &range->address);
}

static Error *give_back(const MemoryRange *range) {
  const Device *device = range->device;
  if (range->kind != MEMORY_DEVICE)
    return device->backend->release(device->handle, range->kind, range->address);
  Error *error = device_await_libraries(device);
  return error_first(error, pool_free(device->pool, range->address));
}

static Error *create(MemoryRange *range) {
  TRY(obtain(range));
  Error *error = address_table_add(range);
  return error ? error_first(error, give_back(range)) : NULL;
}

Error *allocation_create(MemoryRange *range, const ApiCall *call) {
  range->origin = RANGE_ALLOCATED;
  range->api = call->api;
  EventRoutine routine = {ROUTINE_ALLOCATE, *call, range->device->number, EVENT_HOST,
                          .size = range->size};
  if (range->kind == MEMORY_DEVICE) event_begin_routine(&routine);
  Error *error = create(range);
  routine.to = error ? 0 : range->address;
  event_end_routine(&routine);
  return error;
}

static Error *destroy(const Device *device, MemoryKind kind, uintptr_t address) {
  MemoryRange range;
  if (address_table_overlap(RANGE_ALLOCATED, address, 1, &range) && range.kind == kind &&
      range.device == device && address_table_remove(RANGE_ALLOCATED, address))
    return give_back(&range);
  return error_new(ERROR_INVALID, "0x%" PRIxPTR " is not allocated on this device", address);
}

Error *allocation_free(Device *device, MemoryKind kind, uintptr_t address, const ApiCall *call) {
  EventRoutine routine = {ROUTINE_FREE, *call, device->number, EVENT_HOST, address};
  if (kind == MEMORY_DEVICE) event_begin_routine(&routine);
  Error *error = destroy(device, kind, address);
  event_end_routine(&routine);
  return error;
}

Error *allocations_free_all(const Device *device, const ApiCall *call) {
  Error *error = NULL;
  for (MemoryRange range = {0}; address_table_next(RANGE_ALLOCATED, &range);)
    if (range.api == call->api && (!device || range.device == device))
      error = error_first(error, allocation_free(range.device, range.kind, range.address, call));
  return error;
}
