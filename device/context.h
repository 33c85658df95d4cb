// Where a thread stands: see wire/lowering.h.
#pragma once

#include "device/primitives.h"
#include "wire/environment.h"
#include "wire/lowering.h"

typedef uint32_t Context;

// Neither is defined anywhere. The link makes the context a variable of each function, which starts
// as its caller's, so that a constant one folds like any other argument.
Context current_context(void) __asm__("__ferry_context");
void set_context(Context context) __asm__("__ferry_set_context");

extern DeviceEnvironment DECLARED_CONSTANT __omp_rtl_device_environment;
extern ExtraEnvironment DECLARED_CONSTANT __ferry_device_environment;

static inline INLINE uint32_t level_of(Context context) {
  return context >> CONTEXT_LEVEL_SHIFT & DEEPEST_LEVEL;
}

// The size of the team at level 1.
static inline INLINE uint32_t outermost_team_size(Context context) {
  if (context & CONTEXT_WHOLE_BLOCK) return gpu_block_size(0);
  return context & CONTEXT_TEAM_SIZE ? context & CONTEXT_TEAM_SIZE : 1;
}

// Whether the innermost region is the active one. A team's threads are the block's first.
static inline INLINE bool is_in_active_team(Context context) {
  return level_of(context) == 1 && (context & (CONTEXT_WHOLE_BLOCK | CONTEXT_TEAM_SIZE));
}

static inline INLINE uint32_t team_size_of(Context context) {
  return is_in_active_team(context) ? outermost_team_size(context) : 1;
}

static inline INLINE uint32_t thread_number_of(Context context) {
  return is_in_active_team(context) ? gpu_thread_id(0) : 0;
}

// Under the state machine. There may be none at all.
static inline INLINE uint32_t worker_count(void) {
  uint32_t block = gpu_block_size(0), warp = gpu_warp_size();
  return block > warp ? block - warp : 0;
}

static inline INLINE uint32_t most_team_size(Context context) {
  if (!(context & CONTEXT_STATE_MACHINE)) return gpu_block_size(0);
  return worker_count() ? worker_count() : 1;
}

static inline INLINE uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline INLINE uint64_t lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }

// Waits for the innermost region's threads.
void team_barrier(Context context);

// These number a bare kernel's three dimensions as one.
static inline INLINE uint32_t flat_thread_id(void) {
  return gpu_thread_id(0) +
         gpu_block_size(0) * (gpu_thread_id(1) + gpu_block_size(1) * gpu_thread_id(2));
}

static inline INLINE uint32_t flat_block_id(void) {
  return gpu_block_id(0) +
         gpu_grid_size(0) * (gpu_block_id(1) + gpu_grid_size(1) * gpu_block_id(2));
}

// Atomic, but they order nothing: that takes a fence.
#define PEEK(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define PUBLISH(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)

// Returns what the word held.
static inline INLINE uint32_t replace_if(uint32_t *word, uint32_t expected, uint32_t value) {
  __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
