// Reductions. The compiler knows the types and the operator, and passes functions that do each step
// on a `list` of pointers to a thread's private values. The one thread that gets 1 back folds its
// values into the original.
#include "device/debug.h"

// Fetches the values of the lane `distance` above, and uses them as `how` says.
typedef void Shuffle(void *list, int16_t lane, int16_t distance, int16_t how);
enum { ALL_COMBINE = 0, LOWER_COMBINE_AND_OTHERS_COPY = 1 };
// Moves the values of each warp's first lane to the thread with the warp's number. It has barriers.
typedef void Gather(void *list, int32_t warps);
typedef void RecordStep(void *records, int32_t index, void *list);

// The lanes of this warp that are in the team. The others are waiting somewhere else.
static INLINE LaneMask team_lanes(void) {
  Context context = current_context();
  uint32_t warp = gpu_warp_size(), start = gpu_thread_id(0) & ~(warp - 1);
  if (context & CONTEXT_WHOLE_BLOCK) return ~(LaneMask)0;
  return ~(LaneMask)0 >> (64 - smaller(outermost_team_size(context) - start, warp));
}

INLINE int32_t __kmpc_shuffle_int32(int32_t value, int16_t distance, int16_t width) {
  return (int32_t)gpu_shuffle_down(team_lanes(), (uint32_t)value, (uint32_t)distance,
                                   (uint32_t)width);
}

INLINE int64_t __kmpc_shuffle_int64(int64_t value, int16_t distance, int16_t width) {
  uint32_t low = (uint32_t)__kmpc_shuffle_int32((int32_t)value, distance, width);
  uint32_t high = (uint32_t)__kmpc_shuffle_int32((int32_t)(value >> 32), distance, width);
  return (int64_t)((uint64_t)high << 32 | low);
}

// Folds the first `count` lanes into lane 0. In an odd count the last value moves down a round.
static INLINE void fold_some_lanes(void *list, Shuffle *shuffle, uint32_t count) {
  int16_t lane = (int16_t)(gpu_thread_id(0) % gpu_warp_size());
#pragma nounroll
  for (; count > 1; count = (count + 1) / 2)
    shuffle(list, lane, (int16_t)(count / 2), LOWER_COMBINE_AND_OTHERS_COPY);
}

static INLINE void fold_lanes(void *list, Shuffle *shuffle, uint32_t count) {
  if (count < gpu_warp_size()) {
    fold_some_lanes(list, shuffle, count);
    return;
  }
  for (uint32_t distance = gpu_warp_size() / 2; distance; distance /= 2)
    shuffle(list, 0, (int16_t)distance, ALL_COMBINE);
}

// Folds the values of the team's first `count` threads into thread 0. The whole team calls it.
static INLINE void fold_threads(void *list, Shuffle *shuffle, Gather *gather, uint32_t count) {
  uint32_t warp = gpu_warp_size(), start = gpu_thread_id(0) & ~(warp - 1);
  fold_lanes(list, shuffle, count - smaller(count, start));
  if (count <= warp) return;
  uint32_t warps = (count + warp - 1) / warp;
  gather(list, (int32_t)warps);
  if (start == 0) fold_some_lanes(list, shuffle, warps);
}

INLINE int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(const void *ident, size_t size, void *list,
                                                      Shuffle *shuffle, Gather *gather) {
  TRACE();
  Context context = current_context();
  if (!is_in_active_team(context)) return 1;
  fold_threads(list, shuffle, gather, team_size_of(context));
  return gpu_thread_id(0) == 0;
}

// Each team has a record of its own in the launch environment, so the compiler's buffer is unused.
INLINE void *__kmpc_reduction_get_fixed_buffer(void) { return NULL; }

static INLINE void *records(void) { return (char *)launch_environment + RECORDS_OFFSET; }

// Stores the team's values, and returns whether every other team has done so. The counter ends at
// 0, ready for the next kernel.
static INLINE bool deposit(void *list, RecordStep *store) {
  uint32_t last = gpu_grid_size(0) - 1;
  store(records(), (int32_t)gpu_block_id(0), list);
  gpu_hand_over();
  if (gpu_count_around(&launch_environment->teams_done, last) != last) return false;
  gpu_hand_over();
  return true;
}

// Always in the same order, so a given grid gives the same rounding on every run.
static INLINE void fold_records(void *list, RecordStep *load, RecordStep *combine, uint32_t first,
                                uint32_t step) {
  enum { BATCH = 4 }; // loads that are in flight together, while the rest of the device is idle
  void *all = records();
  uint32_t team = first + step, teams = gpu_grid_size(0);
  load(all, (int32_t)first, list);
#pragma nounroll
  for (; team + (BATCH - 1) * step < teams; team += BATCH * step)
    for (uint32_t k = 0; k < BATCH; k++) combine(all, (int32_t)(team + k * step), list);
#pragma nounroll
  for (; team < teams; team += step) combine(all, (int32_t)team, list);
}

static bool SHARED is_last_team;

// The team's values are those of its main thread, which in an SPMD kernel is thread 0.
INLINE int32_t __kmpc_nvptx_teams_reduce_nowait_v2(const void *ident, void *buffer,
                                                   uint32_t record_count, size_t size, void *list,
                                                   Shuffle *shuffle, Gather *gather,
                                                   RecordStep *store, RecordStep *combine_into,
                                                   RecordStep *load, RecordStep *combine) {
  TRACE();
  Context context = current_context();
  uint32_t thread = gpu_thread_id(0), teams = gpu_grid_size(0);
  bool is_main = (context & CONTEXT_GENERIC) || thread == 0;
  if (teams == 1) return is_main;

  // Only in a compiled SPMD kernel has each thread a list of its own, with which it can help.
  if (!is_compiled_spmd(context)) {
    if (!is_main || !deposit(list, store)) return 0;
    fold_records(list, load, combine, 0, 1);
    return 1;
  }
  // clang calls this after the parallel region, and flang inside it.
  Context helpers =
      level_of(context) ? context : context | CONTEXT_WHOLE_BLOCK | 1u << CONTEXT_LEVEL_SHIFT;
  if (is_main) is_last_team = deposit(list, store);
  set_context(helpers);
  team_barrier(helpers);
  bool is_last = is_last_team;
  if (is_last) {
    if (thread < teams) fold_records(list, load, combine, thread, team_size_of(helpers));
    fold_threads(list, shuffle, gather, smaller(teams, team_size_of(helpers)));
  }
  set_context(context);
  return is_last && is_main;
}
