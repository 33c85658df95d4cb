// A double's locks are a driver's, so they have no rank among Ferry's.
#pragma once

#include <pthread.h>

static inline void unlock_at_end(pthread_mutex_t **held) { pthread_mutex_unlock(*held); }

// Holds `mutex` until the enclosing block ends.
#define HOLD(mutex)                                                                                \
  pthread_mutex_t *held_ __attribute__((cleanup(unlock_at_end), unused)) = (mutex);                \
  pthread_mutex_lock(held_)
