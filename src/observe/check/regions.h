// Nowait regions. In the program's terms one is unfinished until some task waits for it, however
// soon it really ends. So that no finding depends on timing, the task that submits a region pauses
// until it has run; the host data that it moved then stays marked until the wait.
#pragma once

#include "observe/check/races/tasks.h"
#include "observe/check/records/ledger.h"

// As in CheckLink. These take the records' lock.
void *regions_submitting(void *task, bool is_target, const TaskDependences *dependences,
                         const void *caller);
void regions_submitted(void *region);
void regions_waited(WaitKind kind, const TaskDependences *dependences, const void *caller);
// The calling thread's task. This needs no lock.
TaskId regions_task(void);

typedef enum { USE_SENDS, USE_FETCHES, USE_COMPUTES } RegionUse;

typedef struct {
  RegionUse use;
  Extent on_host;
  Spot spot;
  Storage storage; // as it was then
} RegionClaim;

// The rest need the lock. This one does nothing unless the thread is running a region.
void regions_claim(RegionUse use, Extent on_host, Spot spot, const Storage *mapping);
// Whether the calling task has to wait before it touches the bytes, and for what. `uses` has a bit
// for each kind of use that is in its way.
bool regions_find_race(Extent on_host, unsigned uses, RegionClaim *found);
bool regions_is_running_one(void);
