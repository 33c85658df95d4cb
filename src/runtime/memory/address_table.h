// The one table from an address to its device, kind and size, for all front ends. Thread-safe.
#pragma once

#include "backend/backend.h"
#include "event/event.h"

// Ranges of one origin never overlap. An earlier origin's may lie inside a later one's.
typedef enum {
  RANGE_ALLOCATED,   // by the program: see runtime/memory/allocations.h
  RANGE_VARIABLE,    // a loaded program's global
  RANGE_POOLED,      // what a pool has from its driver; mapped data lies in these
  RANGE_PAGE_LOCKED, // the program's own host memory: see runtime/memory/page_locks.h
  RANGE_ORIGIN_COUNT,
} RangeOrigin;

typedef struct {
  RangeOrigin origin;
  struct Device *device;
  MemoryKind kind;
  uintptr_t address;
  size_t size;
  Api api;           // that allocated it
  const void *owner; // whatever its maker likes
} MemoryRange;

// Replaces a range of the same origin and address.
MUST_USE Error *address_table_add(const MemoryRange *range);
// Takes out the range that starts at `address`. Of threads that race, one gets true.
bool address_table_remove(RangeOrigin origin, uintptr_t address);

// The innermost range that holds `address`.
bool address_table_find(uintptr_t address, MemoryRange *found);
// The last range of that origin with a byte among the `size` at `address`. `size` is not 0.
bool address_table_overlap(RangeOrigin origin, uintptr_t address, size_t size, MemoryRange *found);
// The first range of that origin that starts after `range`, in its place. Start with all zero.
bool address_table_next(RangeOrigin origin, MemoryRange *range);

static inline bool range_holds(const MemoryRange *range, uintptr_t address, size_t size) {
  return address >= range->address && fits_in(address - range->address, size, range->size);
}
