// The CPU device's memory in an instrumented program. Each block lies in the middle of a slot, so
// that an access which misses it is harmless and still tells which block was meant. A slot that is
// given back rests for a while. All but slots_hold need the records' lock.
#pragma once

#include "observe/check/records/shadow.h"

MUST_USE Error *slots_start(void);
// The block is STATE_DEVICE, and the rest of its slot STATE_GAP.
MUST_USE Error *slots_allocate(size_t size, uintptr_t *address);
MUST_USE Error *slots_release(uintptr_t address);

bool slots_hold(uintptr_t address);
// Both are empty if there is none; the block is also once it is released.
Extent slots_extent_around(uintptr_t address);
Extent slots_block_near(uintptr_t address);
