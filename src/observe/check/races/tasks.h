// Which of the host's latest tasks are ordered before which, by their dependences and by waits.
// Everything here needs the records' lock.
#pragma once

#include "observe/check/link.h"
#include "observe/check/races/order.h"

// Older ones count as finished.
enum { KEPT_TASKS = 256 };

// The task that meets a construct. `number` is 0 unless the construct is in a nowait region.
typedef struct {
  const void *task;
  uint64_t number;
} TaskId;

// Returns the new task's number. `level` is that of parallel regions.
uint64_t tasks_add(const void *parent, int level, const TaskDependences *dependences);
void tasks_note_wait(WaitKind kind, const void *task, int level,
                     const TaskDependences *dependences);

// The task's region has run device code during `period`.
void tasks_add_period(uint64_t number, Period period);
// Whether any that has done so is unfinished, and a way to make that false.
bool tasks_have_periods(void);
void tasks_forget_periods(void);
// Adds those of its unfinished siblings that it does not wait for, in order.
void tasks_list_unordered(TaskId id, Periods *periods);

// Whether a wait by `task` at `level` may cover a region that `parent` submitted at `its_level`.
// This errs on the side of yes, which can only lose a finding.
bool tasks_wait_may_cover(WaitKind kind, const void *task, int level, const void *parent,
                          int its_level);
