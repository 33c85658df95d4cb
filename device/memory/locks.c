#include "device/memory/locks.h"

#include "device/lockstep.h"
#include "device/support/debug.h"

// omp_lock_t and omp_nest_lock_t, which are as large as a pointer.
typedef struct {
  uint32_t holder, depth;
} Lock;

enum { THREAD_BITS = 10, HELD = 1u << 31 };

static INLINE uint32_t this_thread(void) {
  return HELD | flat_block_id() << THREAD_BITS | flat_thread_id();
}

// Returns the holder, or 0 if it took the lock.
static INLINE uint32_t try_to_take(uint32_t *lock) {
  uint32_t holder = PEEK(lock);
  if (holder) return holder;
  holder = replace_if(lock, 0, this_thread());
  if (!holder) gpu_hand_over();
  return holder;
}

// A thread of another kernel can have the same numbers, so only a long wait is proof.
static INLINE void detect_lockstep_deadlock(uint32_t holder, uint32_t *rounds) {
  enum { PATIENCE = 1 << 20 };
  if (gpu_lanes_are_independent()) return;
  *rounds = (holder ^ this_thread()) < gpu_warp_size() ? *rounds + 1 : 0;
  if (*rounds == PATIENCE)
    fail("it waits for a lock that a thread of its own warp holds, and they run in lockstep",
         "use atomic, or do the work inside a loop over omp_test_lock");
}

// Independent lanes all wait at once, so they back off, or their attempts would crowd out the
// holder.
void lock_take(uint32_t *lock) {
  uint32_t most_pauses = gpu_lanes_are_independent() ? 32 : 1;
  for (uint32_t holder, rounds = 0, pauses = 1; (holder = try_to_take(lock));) {
    detect_lockstep_deadlock(holder, &rounds);
    for (uint32_t i = 0; i < pauses; i++) gpu_pause();
    if (pauses < most_pauses) pauses *= 2;
  }
}

void lock_release(uint32_t *lock) {
  gpu_hand_over();
  wake_waiters(lock, 0);
}

static INLINE bool is_mine(const Lock *lock) { return PEEK(&lock->holder) == this_thread(); }

INLINE void omp_init_lock(Lock *lock) { *lock = (Lock){0}; }
INLINE void omp_init_lock_with_hint(Lock *lock, int32_t hint) { omp_init_lock(lock); }

INLINE void omp_destroy_lock(Lock *lock) {
  DEBUG_REQUIRE(!PEEK(&lock->holder), "it destroys a lock that is held", "unset the lock first");
}

INLINE void omp_set_lock(Lock *lock) {
  DEBUG_REQUIRE(!is_mine(lock), "it sets a lock that it already holds", "use omp_nest_lock_t");
  lock_take(&lock->holder);
}

INLINE int omp_test_lock(Lock *lock) {
  if (!try_to_take(&lock->holder)) return true;
  gpu_pause(); // the caller is probably spinning
  return false;
}

INLINE void omp_unset_lock(Lock *lock) {
  DEBUG_REQUIRE(is_mine(lock), "it unsets a lock that it does not hold", "set the lock first");
  lock_release(&lock->holder);
}

INLINE void omp_init_nest_lock(Lock *lock) { omp_init_lock(lock); }
INLINE void omp_init_nest_lock_with_hint(Lock *lock, int32_t hint) { omp_init_lock(lock); }
INLINE void omp_destroy_nest_lock(Lock *lock) { omp_destroy_lock(lock); }

INLINE void omp_set_nest_lock(Lock *lock) {
  if (!is_mine(lock)) lock_take(&lock->holder);
  lock->depth++;
}

INLINE int omp_test_nest_lock(Lock *lock) {
  return is_mine(lock) || omp_test_lock(lock) ? (int)++lock->depth : 0;
}

INLINE void omp_unset_nest_lock(Lock *lock) {
  if (--lock->depth == 0) omp_unset_lock(lock);
}

INLINE LaneMask __kmpc_warp_active_thread_mask(void) { return gpu_active_lanes(); }
INLINE void __kmpc_syncwarp(LaneMask lanes) { gpu_sync_lanes(lanes); }

// The turns of those lanes at a critical section: see passes/repair/critical.c.
INLINE uint32_t __ferry_first_thread_of(LaneMask lanes) {
  return gpu_thread_id(0) - gpu_lane_id() + (uint32_t)__builtin_ctzll(lanes);
}

INLINE uint32_t __ferry_thread_after(LaneMask lanes) {
  return gpu_thread_id(0) - gpu_lane_id() + 64 - (uint32_t)__builtin_clzll(lanes);
}

// `name` is the compiler's zeroed storage for the section's name.
INLINE void __kmpc_critical(const void *ident, int32_t id, uint32_t *name) {
  TRACE();
  lock_take(name);
}

INLINE void __kmpc_critical_with_hint(const void *ident, int32_t id, uint32_t *name, int32_t hint) {
  __kmpc_critical(ident, id, name);
}

INLINE void __kmpc_end_critical(const void *ident, int32_t id, uint32_t *name) {
  lock_release(name);
}
