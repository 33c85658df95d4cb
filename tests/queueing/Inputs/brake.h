// Tells whether the host goes on while a kernel is unfinished. The kernel spins until a thread of
// the test releases it. That thread first watches for a plain store, which a right program could
// not do without a race.
#pragma once

#include "check.h"

#include <pthread.h>

#pragma omp begin declare target
int is_released; // NOLINT(misc-definitions-in-headers): each test is one file

static inline void brake(void) {
  while (!__atomic_load_n(&is_released, __ATOMIC_RELAXED)) {
  }
}
#pragma omp end declare target

enum { SHORT_WATCH = 30, LONG_WATCH = 3000 }; // milliseconds

// NVIDIA's driver waits for the whole device when it loads a kernel or page-locks memory. So a test
// first runs with no brake.
static int is_rehearsal = 1;
static int has_gone_on, watch_time, was_seen;
static pthread_t watcher;

static inline void set_brake(int releases) {
  int value = releases || is_rehearsal;
  omp_target_memcpy(omp_get_mapped_ptr(&is_released, 0), &value, sizeof value, 0, 0, 0,
                    omp_get_initial_device());
}

static inline void *watch(void *unused) {
  for (int i = 0; i < watch_time && !was_seen; i++) {
    usleep(1000);
    was_seen = __atomic_load_n(&has_gone_on, __ATOMIC_RELAXED);
  }
  set_brake(1);
  return NULL;
}

static inline void begin_watch(int milliseconds) {
  set_brake(0);
  has_gone_on = was_seen = 0;
  watch_time = is_rehearsal ? 0 : milliseconds;
  pthread_create(&watcher, NULL, watch, NULL);
}

static inline int end_watch(void) {
  pthread_join(watcher, NULL);
  return was_seen;
}

#define BRAKING_KERNEL _Pragma("omp target") brake()

// The statements launch a kernel that brakes. A construct follows them, so a wait is no given.
#define GOES_ON_AFTER(goes_on, ...)                                                                \
  do {                                                                                             \
    begin_watch(goes_on ? LONG_WATCH : SHORT_WATCH);                                               \
    __VA_ARGS__;                                                                                   \
    has_gone_on = 1;                                                                               \
    _Pragma("omp target update from(spare)");                                                      \
    CHECK(end_watch() == (goes_on) || is_rehearsal);                                               \
  } while (0)
#define CHECK_QUEUED(...) GOES_ON_AFTER(1, __VA_ARGS__)
#define CHECK_WAITS(...) GOES_ON_AFTER(0, __VA_ARGS__)

static int spare;
