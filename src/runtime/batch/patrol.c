#include "runtime/batch/patrol.h"

#include "platform/fork.h"
#include "platform/lock.h"
#include "platform/worker.h"

#include <time.h>

enum { ROUND_NANOSECONDS = 50000, MOST_IDLE_ROUNDS = 20 }; // the system adds about as much again

static _Atomic(Beat *) beats;
static atomic_bool is_on_duty;

static Lock lock = LOCK(PATROL); // guards the next two, and changes of the two above
static Worker *worker;
static bool has_served;

static bool make_round(void) {
  bool was_needed = false;
  for (Beat *beat = beats; beat; beat = beat->next) {
    if (!beat->is_due) continue;
    was_needed = true;
    beat->is_due = false;
    if (beat->visit(beat)) beat->is_due = true;
  }
  return was_needed;
}

// It clears its flag before it looks at the beats', and patrol_call does the reverse.
static bool goes_off_duty(void) {
  HOLD(&lock);
  is_on_duty = false;
  for (const Beat *beat = beats; beat; beat = beat->next)
    if (beat->is_due) is_on_duty = true;
  return !is_on_duty;
}

static void patrol(void *unused) {
  for (int idle_rounds = 0; idle_rounds < MOST_IDLE_ROUNDS || !goes_off_duty();) {
    nanosleep(&(struct timespec){.tv_nsec = ROUND_NANOSECONDS}, NULL);
    idle_rounds = make_round() ? 0 : idle_rounds + 1;
  }
}

// What other threads of the parent had left is not the child's to start.
static void begin_child(void) {
  for (Beat *beat = beats; beat; beat = beat->next) beat->is_due = false;
  is_on_duty = has_served = false;
}

static bool summon(Beat *beat) {
  HOLD(&lock);
  if (!beat->is_listed) {
    beat->is_listed = true;
    beat->next = beats;
    beats = beat;
  }
  if (is_on_duty) return true;
  fork_reset_in_child(begin_child);
  if (has_served) worker_finish(worker);
  Error *error = worker_start(&worker, patrol, NULL);
  error_free(error);
  return is_on_duty = has_served = !error;
}

bool patrol_call(Beat *beat) {
  if (!beat->is_due) beat->is_due = true;
  return (beat->is_listed && is_on_duty) || summon(beat);
}
