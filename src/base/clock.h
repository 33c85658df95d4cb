#pragma once

#include <stdint.h>
#include <time.h>

// Monotonic nanoseconds from an arbitrary start.
static inline uint64_t clock_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
