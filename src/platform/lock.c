#include "platform/lock.h"

#include "base/log.h"
#include "base/options.h"

#include <stdlib.h>

static struct {
  const char *name;
  enum { WAITS, RESETS, IGNORES } at_fork;
  pthread_mutex_t mutex; // guards the list
  LIST_HEAD(, Lock) locks;
} ranks[] = {
#define LOCK_RANK(name, at_fork) {#name, at_fork, PTHREAD_MUTEX_INITIALIZER},
#include "platform/locks.def"
#undef LOCK_RANK
};

static _Thread_local uint8_t held[LOCK_RANK_COUNT]; // counted only while the order is checked

static void check_order(const Lock *lock) {
  if (lock->is_recursive && held[lock->rank]) return;
  for (LockRank rank = lock->rank; rank < LOCK_RANK_COUNT; rank++) {
    if (!held[rank]) continue;
    log_line("error: the lock %s is taken while %s is held", ranks[lock->rank].name,
             ranks[rank].name);
    abort();
  }
}

// A fork holds a rank's list as it holds the rank's locks, so waiting for it counts in the order.
static bool list(Lock *lock, bool may_wait) {
  if (ranks[lock->rank].at_fork == IGNORES || __atomic_load_n(&lock->is_listed, __ATOMIC_ACQUIRE))
    return true;
  if ((may_wait ? pthread_mutex_lock : pthread_mutex_trylock)(&ranks[lock->rank].mutex))
    return false;
  if (!lock->is_listed) LIST_INSERT_HEAD(&ranks[lock->rank].locks, lock, in_rank);
  __atomic_store_n(&lock->is_listed, true, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&ranks[lock->rank].mutex);
  return true;
}

static void note_taken(Lock *lock) {
  if (options.checks_locks)
    held[lock->rank]++;
  else
    lock->needs_no_care = true;
}

void lock_before_taking(Lock *lock) {
  if (options.checks_locks) check_order(lock);
  list(lock, true);
  note_taken(lock);
}

void lock_after_release(Lock *lock) { held[lock->rank] -= options.checks_locks; }

bool lock_try(Lock *lock) {
  if (!list(lock, false) || pthread_mutex_trylock(&lock->mutex) != 0) return false;
  if (lock_needs_care(lock)) note_taken(lock);
  return true;
}

bool lock_wait_until(Lock *lock, uint64_t deadline) {
  const struct timespec until = {(time_t)(deadline / 1000000000), (long)(deadline % 1000000000)};
  return pthread_cond_clockwait(&lock->changed, &lock->mutex, CLOCK_MONOTONIC, &until) == 0;
}

void lock_destroy(Lock *lock) {
  if (!lock->is_listed) return;
  if (options.checks_locks && ranks[lock->rank].at_fork == WAITS) check_order(lock);
  pthread_mutex_lock(&ranks[lock->rank].mutex);
  LIST_REMOVE(lock, in_rank);
  pthread_mutex_unlock(&ranks[lock->rank].mutex);
}

// The lists of the locks that are reset come last, since their holders may go on to take any other.
void locks_freeze(void (*take_libomp_locks)(void)) {
  for (LockRank rank = 0; rank < LOCK_RANK_COUNT; rank++) {
    if (rank == LOCK_LIBOMP) take_libomp_locks();
    if (ranks[rank].at_fork != WAITS) continue;
    pthread_mutex_lock(&ranks[rank].mutex);
    for (Lock *lock = LIST_FIRST(&ranks[rank].locks); lock; lock = LIST_NEXT(lock, in_rank)) {
      pthread_mutex_lock(&lock->mutex);
      if (lock->at_fork) lock->at_fork(lock, true);
    }
  }
  for (LockRank rank = 0; rank < LOCK_RANK_COUNT; rank++)
    if (ranks[rank].at_fork != WAITS) pthread_mutex_lock(&ranks[rank].mutex);
}

static void let_go(Lock *lock) {
  if (lock->at_fork) lock->at_fork(lock, false);
  pthread_mutex_unlock(&lock->mutex);
}

// The condition may still count waiters that the child does not have, and a recursive mutex knows
// its owner by a number that the child does not have.
static void free_in_child(Lock *lock) {
  lock->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  if (lock->is_recursive)
    lock->mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  else if (ranks[lock->rank].at_fork == RESETS)
    lock->mutex = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
}

void locks_thaw(bool is_child) {
  for (LockRank rank = LOCK_RANK_COUNT; rank-- > 0;) {
    for (Lock *lock = LIST_FIRST(&ranks[rank].locks); lock; lock = LIST_NEXT(lock, in_rank)) {
      if (is_child) free_in_child(lock);
      if (ranks[rank].at_fork == WAITS && !(is_child && lock->is_recursive)) let_go(lock);
    }
    pthread_mutex_unlock(&ranks[rank].mutex);
  }
}
