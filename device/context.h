// Where a thread stands: its kernel's mode, its level of nesting and the size of its team.
//
// That fits in one word, and each thread has its own in shared memory, so changing it takes no
// barrier. The word is also what the compiler gets as the thread's "global id" and hands back to
// each call. In an SPMD kernel it is a constant, every test of it folds, and the stores die.
#pragma once

#include "device/primitives.h"
#include "wire/environment.h"

typedef uint32_t Context;

// Only the outermost parallel region can have more than one thread. It then is the active one.
enum {
  CONTEXT_TEAM_SIZE = 0x3ff,     // of the active region, if it is not the whole block; else 0
  CONTEXT_WHOLE_BLOCK = 1 << 10, // the active region has all of the block's threads

  // With neither, the compiler made the kernel SPMD, and level 0 holds none of the program's code.
  CONTEXT_GENERIC = 1 << 11,  // one thread runs level 0, and the others wait for work
  CONTEXT_SPMDIZED = 1 << 12, // all run level 0, and OpenMPOpt guards its stores

  CONTEXT_REDUCES = 1 << 13,     // the kernel has a reduction across teams
  CONTEXT_IS_SET = 1 << 14,      // see context_of
  CONTEXT_USUAL_BLOCK = 1 << 15, // the block is known to have USUAL_TEAM_SIZE threads
  CONTEXT_LEVEL_SHIFT = 16,
  DEEPEST_LEVEL = 0x7fff,
};

// What a thread has done lately, which the "global id" that the compiler keeps would not show.
enum {
  NOTE_ASKED_BLOCK_SIZE = 1 << 0, // see loops.c
  NOTE_IN_DISTRIBUTE = 1 << 1,
  NOTE_IN_DOACROSS = 1 << 2,
};

extern uint8_t DECLARED_SHARED thread_notes[MOST_THREADS];
extern Context DECLARED_SHARED thread_contexts[MOST_THREADS];
extern DeviceEnvironment DECLARED_CONSTANT __omp_rtl_device_environment;
extern ExtraEnvironment DECLARED_CONSTANT __ferry_device_environment;
extern LaunchEnvironment
    *DECLARED_SHARED launch_environment; // only if the kernel reduces across teams

static inline INLINE Context current_context(void) { return thread_contexts[gpu_thread_id(0)]; }
static inline INLINE void set_context(Context c) { thread_contexts[gpu_thread_id(0)] = c; }

// In a generic kernel's region the compiler's "global id" is the hardware's thread id instead.
static inline INLINE Context context_of(int32_t global_id) {
  return global_id & CONTEXT_IS_SET ? (Context)global_id : current_context();
}

static inline INLINE uint8_t current_notes(void) { return thread_notes[gpu_thread_id(0)]; }
static inline INLINE void set_notes(uint8_t notes) { thread_notes[gpu_thread_id(0)] = notes; }
static inline INLINE bool is_in_doacross(void) { return current_notes() & NOTE_IN_DOACROSS; }

static inline INLINE uint32_t level_of(Context context) {
  return context >> CONTEXT_LEVEL_SHIFT & DEEPEST_LEVEL;
}

static inline INLINE bool is_compiled_spmd(Context context) {
  return !(context & (CONTEXT_GENERIC | CONTEXT_SPMDIZED));
}

// The size of the team at level 1.
static inline INLINE uint32_t outermost_team_size(Context context) {
  if (context & CONTEXT_USUAL_BLOCK) return USUAL_TEAM_SIZE;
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

// A generic kernel keeps the block's last warp for its main thread. It may have no workers at all.
static inline INLINE uint32_t worker_count(void) {
  uint32_t block = gpu_block_size(0), warp = gpu_warp_size();
  return block > warp ? block - warp : 0;
}

static inline INLINE uint32_t most_team_size(Context context) {
  if (!(context & CONTEXT_GENERIC)) return gpu_block_size(0);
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
