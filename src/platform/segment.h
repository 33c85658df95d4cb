// What the loaded executable and libraries say about an address. Thread-safe; nothing here takes
// the lock under which a library's constructors run.
#pragma once

#include "base/util.h"

typedef struct {
  uintptr_t begin, end;
} Extent;

static inline bool extent_holds(Extent extent, uintptr_t address) {
  return address - extent.begin < extent.end - extent.begin;
}

// Whether it lies among their constants, including those that needed relocation. An address on the
// heap or a stack takes a few nanoseconds, and no lock.
bool segment_is_read_only(uintptr_t address);
// From the first segment to the last of the executable or library that holds it; empty if none
// does.
Extent segment_extent_of_file(uintptr_t address);
