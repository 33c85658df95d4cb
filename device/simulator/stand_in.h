// The files here are compiled for the host, and linked into a simulated image in place of what a
// GPU, its driver and its libraries provide. src/ir/simulate_calls.c finds each by its name.
#pragma once

#include "wire/simulator.h"

#include <stdbool.h>

#define STAND_IN(name) __attribute__((always_inline)) __sim_##name

extern __attribute__((visibility("protected"))) SimHost __sim_host;

static inline SimThread *self(void) {
  return *(SimThread **)((char *)__builtin_thread_pointer() + __sim_host.thread_offset);
}

static inline void poll(void) {
  if (__builtin_expect(--self()->polls_left < 0, false)) __sim_host.yield();
}

static inline const SimMeeting *meet_active_lanes(uint32_t value, uint32_t source_lane) {
  return __sim_host.meet(0, value, source_lane);
}

// A thread may be waiting for the time to come.
static inline uint64_t read_clock(void) {
  poll();
  return __sim_host.clock();
}

static inline bool is_on_stack(const void *address) {
  return sim_space_of((uintptr_t)address) == SIM_STACK;
}

static inline bool is_in_shared_memory(const void *address) {
  return sim_space_of((uintptr_t)address) == SIM_SHARED;
}

// The linker defines the bounds of a section, if there is one.
static inline bool is_in_constant_memory(const void *address) {
  extern __attribute__((weak, visibility("hidden")))
  const char constants_begin[] __asm__("__start_" SIM_CONSTANT_SECTION),
      constants_end[] __asm__("__stop_" SIM_CONSTANT_SECTION);
  uintptr_t begin = (uintptr_t)constants_begin;
  return ((uintptr_t)address ^ SIM_DEVICE_TAG) - begin < (uintptr_t)constants_end - begin;
}
