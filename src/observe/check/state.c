#include "observe/check/state.h"

#include "base/log.h"
#include "platform/lock.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

Shadow states, old_values;

static pthread_mutex_t lock = LOCK_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static _Atomic(pthread_t) owner; // free asks for it, and a thread-local variable may call free

void check_lock(void) {
  pthread_mutex_lock(&lock);
  atomic_store_explicit(&owner, pthread_self(), memory_order_relaxed);
}

void check_unlock(void) {
  atomic_store_explicit(&owner, 0, memory_order_relaxed);
  pthread_mutex_unlock(&lock);
}

bool check_holds_lock(void) { return owner == pthread_self(); }

bool check_wait(uint64_t deadline) {
  const struct timespec until = {(time_t)(deadline / 1000000000), (long)(deadline % 1000000000)};
  owner = 0;
  bool is_woken = pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &until) == 0;
  owner = pthread_self();
  return is_woken;
}

void check_wake(void) { pthread_cond_broadcast(&changed); }

static void resume_in_child(void) {
  shadow_reset_after_fork();
  changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  check_unlock();
}

Error *state_start(void) {
  TRY(shadow_create(&states));
  TRY(shadow_create(&old_values));
  return pthread_atfork(check_lock, check_unlock, resume_in_child) ? error_out_of_host_memory()
                                                                   : NULL;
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
