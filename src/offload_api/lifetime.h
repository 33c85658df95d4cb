// olInit and olShutDown.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_uint ol_user_count;

static inline bool ol_is_started(void) {
  return atomic_load_explicit(&ol_user_count, memory_order_relaxed);
}
