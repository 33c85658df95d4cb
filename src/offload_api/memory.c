#include "offload_api/memory.h"

#include "base/range_tree.h"
#include "offload_api/implementation.h"
#include "runtime/memory/page_locks.h"
#include "runtime/memory/pool.h"

static const MemoryKind kinds[OL_ALLOC_TYPE_LAST] = {[OL_ALLOC_TYPE_HOST] = MEMORY_HOST,
                                                     [OL_ALLOC_TYPE_DEVICE] = MEMORY_DEVICE,
                                                     [OL_ALLOC_TYPE_MANAGED] = MEMORY_SHARED};

static Lock lock = LOCK(ALLOCATIONS);
static RangeTree allocations;

static Error *allocate(OlAllocation *allocation) {
  const Device *device = allocation->device->core;
  if (allocation->kind == MEMORY_DEVICE)
    return pool_allocate(device->pool, allocation->size, &allocation->address);
  return device->backend->allocate(device->handle, allocation->kind, allocation->size,
                                   &allocation->address);
}

static Error *release(OlAllocation *allocation) {
  const Device *device = allocation->device->core;
  Error *error =
      allocation->kind == MEMORY_DEVICE
          ? pool_free(device->pool, allocation->address)
          : device->backend->release(device->handle, allocation->kind, allocation->address);
  free(allocation);
  return error;
}

static Error *remember(OlAllocation *allocation) {
  HOLD(&lock);
  return range_tree_put(&allocations, allocation->address, allocation);
}

ol_result_t ol_mem_alloc(ol_device_handle_t device, ol_alloc_type_t type, size_t size,
                         void **address) {
  OL_TRY(ol_open(device));
  OlAllocation *allocation = malloc(sizeof *allocation);
  if (!allocation) return result_of(error_out_of_host_memory());
  *allocation = (OlAllocation){device, kinds[type], .size = size};
  Error *error = allocate(allocation);
  if (error)
    free(allocation);
  else if ((error = remember(allocation)))
    error_free(release(allocation));
  else
    *address = (void *)allocation->address;
  return result_of(error);
}

// The one that starts at `address`, or if `any` is set the first from there on.
static OlAllocation *forget(uintptr_t address, bool any) {
  HOLD(&lock);
  RangeHit hit = range_tree_at_or_after(&allocations, address);
  if (!hit.found || (!any && hit.key != address)) return NULL;
  range_tree_remove(&allocations, hit.key);
  return hit.value;
}

ol_result_t ol_mem_free(void *address) {
  OlAllocation *allocation = forget((uintptr_t)address, false);
  if (allocation) return result_of(release(allocation));
  return result_new(OL_ERRC_NOT_FOUND, "olMemAlloc did not give %p, or it has been freed", address);
}

Error *ol_free_all_memory(void) {
  Error *error = NULL;
  for (OlAllocation *allocation; (allocation = forget(0, true));)
    error = error_first(error, release(allocation));
  return error;
}

bool ol_find_allocation(uintptr_t address, OlAllocation *found) {
  HOLD(&lock);
  const OlAllocation *allocation = range_tree_at_or_before(&allocations, address).value;
  if (!allocation || address - allocation->address >= allocation->size) return false;
  *found = *allocation;
  return true;
}

static ol_alloc_type_t type_of(MemoryKind kind) {
  ol_alloc_type_t type = 0;
  while (kinds[type] != kind) type++;
  return type;
}

ol_result_t ol_describe_mem(const void *address, ol_mem_info_t property, Answer *answer) {
  OlAllocation allocation;
  REFUSE_IF(!ol_find_allocation((uintptr_t)address, &allocation), OL_ERRC_NOT_FOUND,
            "the address is in no allocation of olMemAlloc");
  switch (property) {
  case OL_MEM_INFO_DEVICE: return ANSWER(answer, ol_device_handle_t, allocation.device);
  case OL_MEM_INFO_BASE: return ANSWER(answer, uintptr_t, allocation.address);
  case OL_MEM_INFO_SIZE: return ANSWER(answer, size_t, allocation.size);
  default: return ANSWER(answer, ol_alloc_type_t, type_of(allocation.kind));
  }
}

ol_result_t ol_mem_register(ol_device_handle_t device, void *host, size_t size,
                            ol_memory_register_flags_t flags, void **pinned) {
  OL_TRY(ol_open(device));
  OL_TRY(result_of(page_locks_add(device->core, host, size)));
  *pinned = host;
  return OL_SUCCESS;
}

ol_result_t ol_mem_unregister(ol_device_handle_t device, void *host) {
  return result_of(page_locks_remove(device->core, host));
}
