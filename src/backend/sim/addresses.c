#include "backend/sim/addresses.h"

#include "base/range_tree.h"
#include "platform/lock.h"
#include "platform/sanitizer.h"
#include "wire/simulator.h"

static Lock lock = LOCK(SIM_ADDRESSES);
static RangeTree shared_ends; // of each range that both sides reach, by its start
static atomic_bool shares_all;

void sim_share_host_memory(BackendDevice *device) { shares_all = true; }

uintptr_t address_on_device(uintptr_t place) { return shares_all ? place : place + SIM_DEVICE_TAG; }

Extent address_shared_extent(uintptr_t address) {
  if (shares_all) return (Extent){0, SIM_TAG_BIT};
  HOLD(&lock);
  RangeHit hit = range_tree_at_or_before(&shared_ends, address);
  return address < (uintptr_t)hit.value ? (Extent){hit.key, (uintptr_t)hit.value} : (Extent){0};
}

bool sim_is_page_locked(BackendDevice *device, const void *host, size_t size) {
  Extent shared = address_shared_extent((uintptr_t)host);
  return shared.end && fits_in((uintptr_t)host, size, shared.end);
}

Error *sim_page_lock(BackendDevice *device, void *host, size_t size) {
  HOLD(&lock);
  return range_tree_put(&shared_ends, (uintptr_t)host, (char *)host + size);
}

Error *sim_page_unlock(BackendDevice *device, void *host) {
  HOLD(&lock);
  range_tree_remove(&shared_ends, (uintptr_t)host);
  return NULL;
}

Error *sim_allocate(BackendDevice *device, MemoryKind kind, size_t size, uintptr_t *address) {
  TRY(host_allocate(device, kind, size, address));
  if (kind == MEMORY_DEVICE) {
    sanitizer_excuse_block((void *)*address);
    *address = address_on_device(*address);
    return NULL;
  }
  Error *error = sim_page_lock(device, (void *)*address, size);
  return error ? error_first(error, host_release(device, kind, *address)) : NULL;
}

Error *sim_release(BackendDevice *device, MemoryKind kind, uintptr_t address) {
  if (kind != MEMORY_DEVICE) TRY(sim_page_unlock(device, (void *)address));
  return host_release(device, kind, sim_place_of(address));
}
