// Keeps the lanes of a warp together around a wait, where they run in lockstep.
//
// Independent lanes must each go by themselves. While one waits, others may join its group, and
// ptxas takes a mask of active lanes to be the same in all of a group. A warp operation with such
// a mask then never ends.
#pragma once

#include "device/primitives.h"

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
