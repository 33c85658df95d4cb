// Which host storage has a copy on one device, and where. docs/architecture.md gives the protocol
// between threads. Every function here takes the table's lock itself, and calls no driver under it.
#pragma once

#include "openmp/map/item.h"

typedef struct MapTable MapTable;

// `fork` waits for the copies under way only if the child can use the device. A GPU's may stand
// behind a long kernel.
MUST_USE Error *map_table_create(bool fork_awaits_copies, MapTable **table);
// No plan may be under way. Device memory is not the table's to free.
void map_table_destroy(MapTable *table);

// Before its first use: gives each entry an allocation of its own, however small it is.
void map_table_keep_entries_apart(MapTable *table);
// The same, and tells the address sanitizer that the rest of that allocation is out of bounds.
void map_table_guard_entries(MapTable *table);

// Making the same binding again does nothing. `name` is plain text, or NULL.
MUST_USE Error *map_bind_storage(MapTable *table, Binding binding, uintptr_t host, size_t size,
                                 uintptr_t device, const char *name);
MUST_USE Error *map_unbind_storage(MapTable *table, Binding binding, uintptr_t host);

// From now on no copy changes the pointer at `host`, on either side, from the value that it has on
// the host. Does nothing unless the pointer lies in a mapping.
MUST_USE Error *map_fix_pointer(MapTable *table, uintptr_t host);

// The device address of the byte at `host`, or 0 if that is not mapped.
MUST_USE Error *map_translate(MapTable *table, uintptr_t host, uintptr_t *device);
// The same, or else the address that it would have beside a mapped part of the `size` bytes there.
MUST_USE Error *map_translate_part(MapTable *table, uintptr_t host, size_t size, uintptr_t *device);

// Whether anything but declare-target variables is mapped.
bool map_holds_data(MapTable *table);

typedef struct {
  uintptr_t host, device;
  size_t size;
  const char *name, *site; // encoded; may be NULL
} Mapping;

// The mapping that lies closest to a device address. It gives up rather than wait for the lock, so
// a signal handler may call it.
bool map_find_nearest(MapTable *table, uintptr_t device, Mapping *nearest);
