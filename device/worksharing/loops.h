// What loops of every schedule have in common. Iterations count from the loop's start.
#pragma once

#include "device/context.h"

// A member's first chunk, and the distance to its next.
typedef struct {
  uint64_t first, length, stride;
  bool has_last_iteration;
} Share;

// Runs of whole grains that differ by at most one.
static inline INLINE Share one_run_each(uint64_t count, uint64_t grain, uint32_t member,
                                        uint32_t members) {
  uint64_t grains = (count + grain - 1) / grain, each = grains / members, extra = grains % members;
  uint64_t first = lesser((member * each + lesser(member, extra)) * grain, count);
  uint64_t length = lesser((each + (member < extra)) * grain, count - first);
  return (Share){first, length, count - first, length && first + length == count};
}

// The threads that share a loop.
typedef struct {
  uint32_t member, members;
  bool has_this_thread;
} Crew;

// Lanes in lockstep cannot wait for each other. If iterations do, one lane of each warp runs them.
static inline INLINE Crew crew_of(Context context, bool iterations_wait) {
  uint32_t thread = thread_number_of(context), threads = team_size_of(context);
  uint32_t spacing = iterations_wait && !gpu_lanes_are_independent() ? gpu_warp_size() : 1;
  return (Crew){thread / spacing, (threads + spacing - 1) / spacing, thread % spacing == 0};
}

// Whether the loop that this thread starts has doacross dependences, where that matters.
bool is_in_doacross(void);

// Each thread has its own flag, since nothing could clear a common one without a barrier.
extern bool DECLARED_SHARED loop_is_cancelled[MOST_THREADS];

static inline INLINE void forget_cancellation(Context context) {
  if (is_in_active_team(context)) loop_is_cancelled[gpu_thread_id(0)] = false;
}
