// Memory that a program allocates itself, through any front end. Thread-safe.
#pragma once

#include "runtime/device.h"
#include "runtime/memory/address_table.h"

// Fills in the address of `range`, whose device, kind and size are set. The device is open, and the
// size is not 0.
MUST_USE Error *allocation_create(MemoryRange *range, const ApiCall *call);
// Fails with ERROR_INVALID unless an allocation of that kind starts at `address` on `device`.
// None of Ferry's queued work may still use it.
MUST_USE Error *allocation_free(Device *device, MemoryKind kind, uintptr_t address,
                                const ApiCall *call);
// All that the call's API has allocated on `device`, or on any if that is NULL.
MUST_USE Error *allocations_free_all(const Device *device, const ApiCall *call);
