// The checker's records of mappings and allocations, and of what ended mappings left on the host.
// All need the records' lock. Their strings last for good.
#pragma once

#include "event/event.h"
#include "observe/check/records/stack.h"

typedef enum {
  STORAGE_MAPPING,
  STORAGE_VARIABLE, // declare target
  STORAGE_ASSOCIATION,
  STORAGE_ALLOCATION,
} StorageKind;

// A construct, or a call of the program's. All zero if it is unknown.
typedef struct {
  const char *site;
  const void *caller;
} Spot;

// How some storage came to be, in the program's own terms.
typedef struct {
  StorageKind kind;
  int device;
  const char *variable; // encoded; may be NULL
  uint32_t flags;       // those of openmp/map/item.h
  ConstructKind construct;
  Spot spot;
} Origin;

typedef enum {
  LOSS_NONE,
  LOSS_UNMAPPED,     // what a kernel wrote was never copied back
  LOSS_SENT_OVER,    // an upload overwrote it
  LOSS_SENT_EARLY,   // an upload went to another device before it was copied back
  LOSS_FETCHED_OVER, // a download overwrote what the host wrote
  LOSS_UNDEFINED,    // a copy brought bytes that nothing wrote
  LOSS_COPIED_EARLY, // Fortran made an argument contiguous before it was copied back
  LOSS_UNRECEIVED,   // an upload came before the wait for MPI's message
  LOSS_PRIVATE,      // a kernel changed its own copy of a scalar that has no map clause
} LossKind;

// Why some bytes are LOST, or UNDEFINED on the host.
typedef struct {
  LossKind how;
  bool may_be_meant;
  Origin origin;
  Spot written, spot; // where the value that is missed was written, and where it went
} Loss;

typedef struct {
  Origin origin;
  uintptr_t host, device; // an allocation has no `host`, and a remnant no `device`
  uintptr_t base;         // on the host, what the variable's expression indexes from
  size_t size;
  uint64_t construct_id;
  Spot device_write, host_write, entered_again, ended; // the latest that are known
  Loss loss;
  Frame frame;
  ptrdiff_t shift; // of a remnant, from the bytes whose names it goes by
  bool is_tracked; // the states of both copies are kept
  bool is_orphan;  // the host's storage has gone, and the user has been told
  bool has_ended;
} Storage;

static inline Extent storage_on_host(const Storage *storage) {
  return extent_of(storage->host, storage->size);
}
static inline Extent storage_on_device(const Storage *storage) {
  return extent_of(storage->device, storage->size);
}

static inline Extent storage_to_device(const Storage *mapping, Extent on_host) {
  return extent_of(on_host.begin - mapping->host + mapping->device, extent_size(on_host));
}
static inline Extent storage_to_host(const Storage *mapping, Extent on_device) {
  return extent_of(on_device.begin - mapping->device + mapping->host, extent_size(on_device));
}

// A lasting copy of `string`, which may be NULL. Equal strings give the same address.
const char *ledger_intern(const char *string);

// Without the lock: whether there is any record of host memory, and whether there has been one of
// device memory.
bool ledger_knows_host(void);
bool ledger_knows_device(void);

Storage *ledger_add_mapping(const Storage *mapping);
// Frees it. What lay in the guarded heap is remembered as a block that has ended.
void ledger_remove_mapping(Storage *mapping, Spot spot);
// These give the first that overlaps the extent, or NULL. The devices are numbered below the limit.
Storage *ledger_mapping_on_device(Extent extent);
Storage *ledger_mapping_on_host(int device, Extent extent);
int ledger_device_limit(void);

// Each mapping, on any device, of some of the host's `extent`. The body must not remove it.
#define FOR_EACH_MAPPING(mapping, extent)                                                          \
  for (int device_ = 0; device_ < ledger_device_limit(); device_++)                                \
    for (Storage *mapping = ledger_mapping_on_host(device_, extent); mapping;                      \
         mapping = ledger_mapping_on_host(device_,                                                 \
                                          (Extent){mapping->host + mapping->size, (extent).end}))

// Blocks are allocations, and device memory that has ended. Adding one forgets those under it.
Storage *ledger_add_block(const Storage *block);
Storage *ledger_block(Extent extent);
void ledger_forget_blocks(Extent extent);

// The mapping or block at a device address or, in the guarded heap, near it. NULL if there is none.
Storage *ledger_device_storage(uintptr_t address);

// A remnant explains bad bytes on the host that no mapping answers for.
void ledger_add_remnant(const Storage *remnant);
Storage *ledger_remnant(Extent extent);
void ledger_forget_remnants(Extent extent);
