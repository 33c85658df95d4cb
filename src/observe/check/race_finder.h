// Finds data races in the CPU device's kernels: see docs/architecture.md. `schedule` takes libomp's
// place for their teams and threads, and `races` judges their accesses.
#pragma once

#include "observe/check/link.h"
#include "observe/check/records/ledger.h"
#include "openmp/target.h"

MUST_USE Error *race_finder_start(void);
// As in CheckLink.
const RaceLink *race_finder_attach(const ProbeView *view, bool is_marked, const char *team_memory,
                                   const char *team_memory_end);
// Before the tracked device loads an image.
void race_finder_take_over(const Target *target);

// The calling thread's next kernel is that construct's, and has such clauses. These need the
// records' lock.
void race_finder_note_clause(const Origin *origin, const EventClause *clause);
void race_finder_note_launch(Spot construct);
// A copy to or from the device's side of a mapping.
void race_finder_note_copy(ConstructKind kind, Spot construct, Extent on_device, bool is_write);
// From malloc and free, whoever calls them.
void race_finder_note_block(void *block, size_t size, const void *caller);
void race_finder_note_free(void *block, const void *caller);
