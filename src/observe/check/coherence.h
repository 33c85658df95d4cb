// Keeps the states of state.h up to date as data is mapped, written and unmapped. All but
// coherence_note_write need the records' lock.
#pragma once

#include "observe/check/records/ledger.h"

MUST_USE Error *coherence_start(void);

// The bytes are about to be written. `caller` may be NULL.
void coherence_note_write(Extent extent, const void *caller);
// Makes the other copies of all that was written stale. `kernel` has just ended, or is NULL.
void coherence_settle(const Spot *kernel);
// The same between constructs. It takes the lock itself.
void coherence_settle_now(void);
// The host has new values, which make some of this device copy stale. What a kernel wrote there
// stays good unless `supersedes`.
void coherence_outdate(const Storage *mapping, Extent on_host, bool supersedes);

// A mapping that is tracked begins or ends.
void coherence_begin(const Storage *mapping);
void coherence_end(Storage *mapping, Spot spot);
// Fills new device memory with POISON.
void coherence_poison(Extent extent);
