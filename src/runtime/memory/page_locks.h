// Host memory that the program has asked to page-lock. A range inside a locked one only counts as
// another user of it. Thread-safe.
#pragma once

#include "event/event.h"
#include "runtime/device.h"

// The device is open, and `size` is not 0. A range that lies partly in a locked one is refused.
MUST_USE Error *page_locks_add(Device *device, void *host, size_t size, const ApiCall *call);
// `host` is anywhere in a range that was added. Its last user unlocks it.
MUST_USE Error *page_locks_remove(void *host, const ApiCall *call);
