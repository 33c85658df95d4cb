// Host memory that the program has asked to page-lock. A range inside a pinned one only counts as
// another user of it. Thread-safe.
#pragma once

#include "runtime/device.h"

// The device is open, and `size` is not 0. A range that lies partly in a pinned one is refused.
MUST_USE Error *page_locks_add(Device *device, void *host, size_t size);
// `host` is anywhere in a range that was added for this device. Its last user unpins it.
MUST_USE Error *page_locks_remove(Device *device, void *host);
// Whether all the bytes lie in one range that was added, for any device.
bool page_locks_cover(uintptr_t host, size_t size);
