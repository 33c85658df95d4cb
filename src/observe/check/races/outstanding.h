// Takes device work one piece at a time, under the *kernels' lock*, and keeps the history of the
// nowait regions that nobody has waited for. Thread-safe; not under the records' lock.
#pragma once

#include "observe/check/races/present.h"
#include "observe/check/races/tasks.h"

// A kernel, or a construct's copy.
typedef struct {
  TaskId task;
  Spot construct;
  Storages unmapped_items;
  Agent root; // has no stack; its strand runs beside the regions that the work does not wait for
  Time horizon;
} Work;

// Between these the caller holds the kernels' lock, and the root is the present agent.
void outstanding_begin(Work *work);
void outstanding_end(Work *work);

void outstanding_note_copy(TaskId task, Spot construct, Extent on_device, bool is_write);
// Two regions that map the same data may share one copy of it, so its history goes from a mapping
// that has ended to the next.
void outstanding_note_mapped(int device, Extent on_host, uintptr_t on_device);
void outstanding_note_unmapped(int device, Extent on_host, uintptr_t on_device);
// Device memory has a new user.
void outstanding_note_allocation(Extent extent);
