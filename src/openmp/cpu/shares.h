// How the iterations of a loop with a static schedule are divided.
#pragma once

#include "base/util.h"
#include "openmp/cpu/team.h"

// One of several who divide iterations: a team of a league, or a thread of a team.
typedef struct {
  uint64_t number, count;
} Sharer;

// Its iterations, counted from 0: `length` from `first`, and again every `stride`. A stride never
// reaches further than the end of the loop, so it fits the loop's counter.
typedef struct {
  uint64_t first, length, stride;
  bool has_last;
} Share;

Share share_evenly(Sharer sharer, uint64_t trips);
Share share_in_chunks(Sharer sharer, uint64_t trips, uint64_t chunk);

// The number of iterations from `lower` to `upper`, which are of the loop's own type.
#define SHARE_TRIPS(lower, upper, step)                                                            \
  ((step) > 0 && (lower) <= (upper)                                                                \
       ? ((uint64_t)(upper) - (uint64_t)(lower)) / (uint64_t)(step) + 1                            \
   : (step) < 0 && (lower) >= (upper)                                                              \
       ? ((uint64_t)(lower) - (uint64_t)(upper)) / -(uint64_t)(step) + 1                           \
       : 0)

// A sharer with nothing to do gets a lower bound just past the upper one.
// NOLINTBEGIN(bugprone-macro-parentheses): Index and Step are types
#define SHARE_STATIC_INIT(choose, suffix, Index, Step)                                             \
  static void static_init_##suffix(const Ident *ident, int32_t thread, int32_t schedule,           \
                                   int32_t *is_last, Index *lower, Index *upper, Step *stride,     \
                                   Step step, Step chunk) {                                        \
    uint64_t start = (uint64_t)*lower, by = (uint64_t)step;                                        \
    uint64_t trips = SHARE_TRIPS(*lower, *upper, step);                                            \
    const Share share = choose(ident, schedule, trips, chunk, __builtin_return_address(0));        \
    if (is_last) *is_last = share.has_last;                                                        \
    *stride = (Step)(share.stride * by);                                                           \
    if (!trips) return;                                                                            \
    *lower = (Index)(start + share.first * by);                                                    \
    *upper = (Index)(start + (share.first + share.length - 1) * by);                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Defines libomp's four entry points for such loops, which ask `choose` for the caller's share.
#define SHARE_STATIC_INITS(choose)                                                                 \
  SHARE_STATIC_INIT(choose, 4, int32_t, int32_t)                                                   \
  SHARE_STATIC_INIT(choose, 4u, uint32_t, int32_t)                                                 \
  SHARE_STATIC_INIT(choose, 8, int64_t, int64_t)                                                   \
  SHARE_STATIC_INIT(choose, 8u, uint64_t, int64_t)

#define SHARE_STATIC_IMPORTS                                                                       \
  CPU_IMPORT(__kmpc_for_static_init_4, static_init_4),                                             \
      CPU_IMPORT(__kmpc_for_static_init_4u, static_init_4u),                                       \
      CPU_IMPORT(__kmpc_for_static_init_8, static_init_8),                                         \
      CPU_IMPORT(__kmpc_for_static_init_8u, static_init_8u)
