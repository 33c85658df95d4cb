// Keeps the lanes of a warp together around a wait, where they run in lockstep.
//
// Independent lanes must each go by themselves. While one waits, others may join its group, and
// ptxas takes a mask of active lanes to be the same in all of a group. A warp operation with such
// a mask then never ends.
#pragma once

#include "device/context.h"

// The lanes that cannot go on while this one waits, with itself.
static inline INLINE LaneMask lockstep_lanes(void) {
  return gpu_lanes_are_independent() ? (LaneMask)1 << gpu_lane_id() : gpu_active_lanes();
}

static inline INLINE void lockstep_sync(LaneMask lanes) {
  if (!gpu_lanes_are_independent()) gpu_sync_lanes(lanes);
}

static inline INLINE bool lockstep_any(LaneMask lanes, bool vote) {
  return gpu_lanes_are_independent() ? vote : gpu_ballot(lanes, vote);
}

// Stores what other lanes of the warp may be spinning for. ptxas moves the wait of a barrier that
// follows in front of a plain store, and those lanes then never come. It moves nothing across a
// loop. No word ever holds NEVER before this store.
static inline INLINE void wake_waiters(uint32_t *word, uint32_t value) {
  enum { NEVER = 0x7ffffffe };
  if (gpu_lanes_are_independent())
    while (__atomic_exchange_n(word, value, __ATOMIC_RELAXED) == NEVER) continue;
  else
    PUBLISH(word, value);
}
