// Mutexes, each of a rank in locks.def. A lock joins its rank's list when it is first taken, and
// `fork` goes through those lists, so none can be forgotten there.
#pragma once

#include "base/util.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef enum {
#define LOCK_RANK(name, at_fork) LOCK_##name,
#include "platform/locks.def"
#undef LOCK_RANK
  LOCK_RANK_COUNT,
} LockRank;

typedef struct Lock {
  pthread_mutex_t mutex;
  atomic_bool needs_no_care; // it is listed, and the order of locks is not being checked
  bool is_listed, is_recursive;
  LockRank rank;
  // Optional. Called when `fork` has taken the lock, and again before it lets go.
  void (*at_fork)(struct Lock *lock, bool has_taken);
  pthread_cond_t changed;
  LIST_ENTRY(Lock) in_rank;
} Lock;

// Initializers. The first spins a little before it sleeps: most sections take less time than a
// futex call.
#define LOCK(name, ...) {PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .rank = LOCK_##name, __VA_ARGS__}
#define RECURSIVE_LOCK(name)                                                                       \
  {PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .is_recursive = true, .rank = LOCK_##name}

// Before a lock's memory is freed, unless `fork` ignores its rank. It counts as taking the lock.
void lock_destroy(Lock *lock);

void lock_before_taking(Lock *lock);
void lock_after_release(Lock *lock);

static inline bool lock_needs_care(const Lock *lock) {
  return UNLIKELY(!atomic_load_explicit(&lock->needs_no_care, memory_order_relaxed));
}

static inline void lock_take(Lock *lock) {
  if (lock_needs_care(lock)) lock_before_taking(lock);
  pthread_mutex_lock(&lock->mutex);
}

static inline void lock_release(Lock *lock) {
  if (lock_needs_care(lock)) lock_after_release(lock);
  pthread_mutex_unlock(&lock->mutex);
}

// It waits for nobody, so it may be used out of order. A lock's first try may fail for no reason.
bool lock_try(Lock *lock);

// The lock is held, and is let go of until the second is called. It may also wake for no reason.
static inline void lock_wait(Lock *lock) { pthread_cond_wait(&lock->changed, &lock->mutex); }
static inline void lock_wake_all(Lock *lock) { pthread_cond_broadcast(&lock->changed); }
// The same until `deadline`, by clock_now. Returns false once that has passed.
bool lock_wait_until(Lock *lock, uint64_t deadline);

static inline void lock_leave_scope(Lock **held) { lock_release(*held); }

// Holds `lock` until the enclosing block ends. One to a block.
#define HOLD(lock)                                                                                 \
  Lock *held_ __attribute__((cleanup(lock_leave_scope), unused)) = (lock);                         \
  lock_take(held_)

// For platform/fork.c. The first waits until other threads are between steps, and holds them there.
// It calls `take_libomp_locks` at their place in the order.
void locks_freeze(void (*take_libomp_locks)(void));
void locks_thaw(bool is_child);
