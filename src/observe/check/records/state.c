#include "observe/check/records/state.h"

#include "base/log.h"
#include "openmp/target.h"
#include "platform/lock.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

Shadow states, old_values;

static bool is_tracked[MOST_TARGETS];

bool state_is_tracked(int device) { return device == EVENT_HOST || is_tracked[device]; }
void state_track(int device) { is_tracked[device] = true; }

static _Atomic(pthread_t) owner; // free asks for it, and a thread-local variable may call free

// Other handlers of the fork may call free.
static void note_fork(Lock *lock, bool has_taken) { owner = has_taken ? pthread_self() : 0; }

static Lock lock = LOCK(CHECK_RECORDS, .at_fork = note_fork);

void check_lock(void) {
  lock_take(&lock);
  atomic_store_explicit(&owner, pthread_self(), memory_order_relaxed);
}

void check_unlock(void) {
  atomic_store_explicit(&owner, 0, memory_order_relaxed);
  lock_release(&lock);
}

bool check_holds_lock(void) { return owner == pthread_self(); }

bool check_wait(uint64_t deadline) {
  owner = 0;
  bool is_woken = lock_wait_until(&lock, deadline);
  owner = pthread_self();
  return is_woken;
}

void check_wake(void) { lock_wake_all(&lock); }

Error *state_start(void) {
  TRY(shadow_create(&states));
  return shadow_create(&old_values);
}

void check_require(Error *error) {
  if (!error) return;
  log_error("error", error_wrap(error, "the checker cannot go on"), NULL);
  abort();
}

void *check_clone(const void *object, size_t size) {
  void *clone = malloc(size);
  if (!clone) check_require(error_out_of_host_memory());
  return memcpy(clone, object, size);
}
