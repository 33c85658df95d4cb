// Mutexes for short critical sections, and a way to hold one until the end of a scope.
#pragma once

#include <pthread.h>

// Spins a little before it sleeps: most sections here take less time than a futex call.
#define LOCK_INITIALIZER PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP

static inline void lock_leave_scope(pthread_mutex_t **held) { pthread_mutex_unlock(*held); }

// Holds `lock` until the enclosing block ends. One to a block.
#define HOLD(lock)                                                                                 \
  pthread_mutex_t *held_ __attribute__((cleanup(lock_leave_scope), unused)) = (lock);              \
  pthread_mutex_lock(held_)
