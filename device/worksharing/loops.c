// Loops whose iterations are shared out in advance, among a team's threads or among the teams.
// Bounds are inclusive. The compiler has made every loop count up by one, and skips empty ones.
#include "device/worksharing/loops.h"

#include "device/support/debug.h"
#include "wire/variants.h"

// The stride is cut to what reaches the end, so that it fits the loop's own type.
static INLINE Share chunks_in_turn(uint64_t count, uint64_t chunk, uint32_t member,
                                   uint32_t members) {
  uint64_t first = lesser(member * chunk, count);
  return (Share){first, lesser(chunk, count - first), lesser(members * chunk, count - first),
                 (count - 1) / chunk % members == member};
}

static INLINE Share share_among_threads(Context context, int32_t schedule, uint64_t count,
                                        int64_t chunk) {
  forget_cancellation(context);
  Crew crew = crew_of(context, is_in_doacross());
  if (!crew.has_this_thread) return (Share){count};
  uint32_t thread = crew.member, threads = crew.members;
  schedule &= ~SCHEDULE_MODIFIERS;
  if ((schedule != SCHEDULE_STATIC_CHUNKED && schedule != SCHEDULE_STATIC_CHUNKED_SIMD) ||
      chunk <= 0)
    return one_run_each(count, 1, thread, threads);
  // The usual case. Left uncut, it becomes the plain loop that a CUDA programmer would write.
  if (chunk == 1) return (Share){thread, 1, threads, (count - 1) % threads == thread};
  return chunks_in_turn(count, lesser((uint64_t)chunk, count), thread, threads);
}

// The host mostly picks a grid that gives each team one, two or four grains. That needs no
// division, which would cost as much as the iterations themselves.
static INLINE Share one_short_run_each(uint64_t count, uint64_t grain, uint32_t team,
                                       uint32_t teams) {
  uint64_t once = teams * grain, run = grain << ((once < count) + (2 * once < count));
  if (teams * run < count || (run > grain && (teams - 1) * run >= count))
    return one_run_each(count, grain, team, teams);
  uint64_t first = lesser(team * run, count), length = lesser(run, count - first);
  return (Share){first, length, count - first, length && first + length == count};
}

__attribute__((const)) bool grid_covers(uint64_t count) __asm__(GRID_COVERS);

// The mask changes nothing, but tells the optimizer how small the numbers are. A team with no
// iteration gets a run that starts after the end.
static INLINE Share one_block_each(uint32_t count) {
  uint32_t size = gpu_block_size(0), first = gpu_block_id(0) * size % MOST_COVERED_ITERATIONS;
  uint64_t end = smaller(first + size, count);
  return (Share){first, end - first, (uint64_t)count - first, first < count && end == count};
}

static INLINE Share one_for_each_thread(uint64_t count, Context context) {
  uint64_t threads = team_size_of(context), all = gpu_grid_size(0) * threads;
  uint64_t first = lesser(gpu_block_id(0) * threads + thread_number_of(context), count);
  return (Share){first, first < count, lesser(all, count - first), (count - 1) % all == first};
}

static INLINE Share share_among_teams(Context context, int32_t schedule, uint64_t count,
                                      int64_t chunk) {
  uint32_t team = gpu_block_id(0), teams = gpu_grid_size(0);
  if (schedule == SCHEDULE_DISTRIBUTE_THREADS) return one_for_each_thread(count, context);
  if (schedule == SCHEDULE_DISTRIBUTE_RUNS && chunk == gpu_block_size(0) && grid_covers(count))
    return one_block_each((uint32_t)count);
  if (schedule == SCHEDULE_DISTRIBUTE_RUNS)
    return one_short_run_each(count, (uint64_t)chunk, team, teams);
  if ((schedule & ~SCHEDULE_MODIFIERS) != SCHEDULE_DISTRIBUTE_CHUNKED || chunk <= 0)
    return count == teams ? (Share){team, 1, teams - team, team == teams - 1}
                          : one_short_run_each(count, 1, team, teams);
  return chunks_in_turn(count, lesser((uint64_t)chunk, count), team, teams);
}

#define STATIC_INIT(name, divide, Bound, Step)                                                     \
  INLINE void name(const void *ident, int32_t id, int32_t schedule, int32_t *is_last,              \
                   Bound *lower, Bound *upper, Step *stride, Step increment, Step chunk) {         \
    TRACE();                                                                                       \
    uint64_t start = (uint64_t)*lower;                                                             \
    Share share = divide(current_context(), schedule, (uint64_t)*upper - start + 1, chunk);        \
    *lower = (Bound)(start + share.first);                                                         \
    *upper = (Bound)(start + share.first + share.length - 1);                                      \
    *stride = (Step)share.stride;                                                                  \
    *is_last = share.has_last_iteration;                                                           \
  }

#define STATIC_INITS(suffix, Bound, Step)                                                          \
  STATIC_INIT(__kmpc_for_static_init_##suffix, share_among_threads, Bound, Step)                   \
  STATIC_INIT(__kmpc_distribute_static_init_##suffix, share_among_teams, Bound, Step)

STATIC_INITS(4, int32_t, int32_t)
STATIC_INITS(4u, uint32_t, int32_t)
STATIC_INITS(8, int64_t, int64_t)
STATIC_INITS(8u, uint64_t, int64_t)

INLINE void __kmpc_for_static_fini(const void *ident, int32_t id) {}

INLINE void __kmpc_distribute_static_fini(const void *ident, int32_t id) {}
