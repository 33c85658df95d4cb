#include "observe/check/races/outstanding.h"

#include "observe/check/races/agents.h"
#include "observe/check/races/touches.h"
#include "observe/check/records/state.h"
#include "platform/lock.h"

#include <sched.h>

enum { KEPT_MAPPINGS = 256 };
// The history is dropped before the clock runs out.
#define LATE_TIME ((Time)1 << 62)

typedef struct {
  int device;
  Extent on_host;
  uintptr_t on_device;
} Ended;

static Lock lock = LOCK(CHECK_KERNELS);
static unsigned unfinished_work;
static Ended ended[KEPT_MAPPINGS]; // a ring
static size_t ended_count;

static bool has_history(void) {
  HOLD_RECORDS();
  return tasks_have_periods();
}

static void restart_if_idle(void) {
  if (unfinished_work || (has_history() && order_time < LATE_TIME)) return;
  check_lock();
  tasks_forget_periods();
  check_unlock();
  order_restart();
  history_forget_all();
  actors_forget_all();
  ended_count = 0;
}

static Periods unordered_with(TaskId task) {
  Periods periods = {0};
  HOLD_RECORDS();
  tasks_list_unordered(task, &periods);
  return periods;
}

// To other host threads' kernels.
static void give_way(void) {
  Work *work = CONTAINER_OF(present.agent, Work, root);
  agents_leave();
  lock_release(&lock);
  sched_yield();
  lock_take(&lock);
  agents_enter(&work->root);
  present.horizon = work->horizon;
}

void outstanding_begin(Work *work) {
  lock_take(&lock);
  restart_if_idle();
  unfinished_work++;
  Agent *root = &work->root;
  *root = (Agent){.unmapped_items = &work->unmapped_items,
                  .strand = &root->own,
                  .actor = {work->construct, NOBODY, NOBODY, NOBODY, NOBODY},
                  .give_way = give_way};
  agents_enter(root);
  order_begin(&root->own, NULL, LEVEL_KERNEL, order_time);
  Periods periods = unordered_with(work->task);
  FOR_EACH (period, &periods) order_add_pause(&root->own, *period);
  present.horizon = work->horizon = periods.count ? periods.items->begin : order_time;
  VECTOR_FREE(&periods);
}

void outstanding_end(Work *work) {
  agents_leave();
  check_lock();
  tasks_add_period(work->task.number, (Period){work->root.own.siblings.end, order_time + TICK});
  check_unlock();
  VECTOR_FREE(&work->root.own.pauses);
  unfinished_work--;
  lock_release(&lock);
}

void outstanding_note_copy(TaskId task, Spot construct, Extent on_device, bool is_write) {
  if (!task.number && !has_history()) return;
  Work work = {task, construct};
  outstanding_begin(&work);
  touches_enter(&(Touch){on_device, NULL, is_write});
  outstanding_end(&work);
}

#define FOR_EACH_ENDED(old)                                                                        \
  for (Ended *old = ended; old < ended + MIN(ended_count, KEPT_MAPPINGS); old++)

static Extent on_device_of(const Ended *old, Extent on_host) {
  return extent_of(old->on_device + (on_host.begin - old->on_host.begin), extent_size(on_host));
}

static void drop(Ended *old) {
  history_forget(on_device_of(old, old->on_host));
  *old = (Ended){0};
}

void outstanding_note_mapped(int device, Extent on_host, uintptr_t on_device) {
  if (!has_history()) return;
  HOLD(&lock);
  FOR_EACH_ENDED (old) {
    const Extent common = extents_common(old->on_host, on_host);
    if (old->device != device || !extent_size(common)) continue;
    history_copy(on_device_of(old, common), on_device + (common.begin - on_host.begin));
    if (extent_size(common) == extent_size(old->on_host)) drop(old);
  }
}

void outstanding_note_unmapped(int device, Extent on_host, uintptr_t on_device) {
  if (!has_history()) return;
  HOLD(&lock);
  Ended *slot = &ended[ended_count % KEPT_MAPPINGS];
  if (ended_count++ >= KEPT_MAPPINGS) drop(slot);
  *slot = (Ended){device, on_host, on_device};
}

void outstanding_note_allocation(Extent extent) {
  if (!has_history()) return;
  HOLD(&lock);
  FOR_EACH_ENDED (old)
    if (extents_overlap(on_device_of(old, old->on_host), extent)) drop(old);
  history_forget(extent);
}
