// What olMemAlloc has handed out. Thread-safe.
#pragma once

#include "offload_api/device.h"

typedef struct {
  ol_device_handle_t device;
  MemoryKind kind;
  uintptr_t address;
  size_t size;
} OlAllocation;

// Finds the allocation that holds `address`.
bool ol_find_allocation(uintptr_t address, OlAllocation *found);
MUST_USE Error *ol_free_all_memory(void);
