// Reductions. The compiler knows the types and the operator, and gives functions that do each step
// on a `list` of pointers to a thread's private values: see src/passes/repair/reductions.c. The one
// thread that gets 1 back folds its values into the original.
#include "device/worksharing/reduce.h"

#include "device/memory/locks.h"
#include "device/support/debug.h"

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

// A piece is at most a word, and only the last may be less.
static INLINE uint64_t read_piece(const void *value, size_t at, size_t size) {
  uint64_t piece = 0;
  if (size - at >= sizeof piece)
    __builtin_memcpy(&piece, (const char *)value + at, sizeof piece);
  else
    __builtin_memcpy(&piece, (const char *)value + at, size % sizeof piece);
  return piece;
}

static INLINE void write_piece(void *value, size_t at, size_t size, uint64_t piece) {
  if (size - at >= sizeof piece)
    __builtin_memcpy((char *)value + at, &piece, sizeof piece);
  else
    __builtin_memcpy((char *)value + at, &piece, size % sizeof piece);
}

INLINE void __ferry_shuffle_value(void *other, const void *own, size_t size, int16_t distance) {
  int16_t width = (int16_t)gpu_warp_size();
  for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
    uint64_t piece = read_piece(own, at, size);
    piece = size - at > sizeof(uint32_t)
                ? (uint64_t)__kmpc_shuffle_int64((int64_t)piece, distance, width)
                : (uint32_t)__kmpc_shuffle_int32((int32_t)piece, distance, width);
    write_piece(other, at, size, piece);
  }
}

// The first barrier is for warp 0, which may still be reading what the last round wrote.
INLINE void __ferry_gather_value(void *value, size_t size, int32_t warps) {
  enum { PIECE = sizeof(uint64_t), PIECES = GATHERED_AT_ONCE / PIECE };
  static uint64_t SHARED pieces_of_warp[PIECES][MOST_THREADS / 32];
  uint32_t thread = gpu_thread_id(0), warp = thread / gpu_warp_size();
  for (size_t start = 0; start < size; start += GATHERED_AT_ONCE) {
    team_barrier(current_context());
    if (thread % gpu_warp_size() == 0)
      for (size_t k = 0; k < PIECES && start + k * PIECE < size; k++)
        pieces_of_warp[k][warp] = read_piece(value, start + k * PIECE, size);
    team_barrier(current_context());
    if (thread < (uint32_t)warps)
      for (size_t k = 0; k < PIECES && start + k * PIECE < size; k++)
        write_piece(value, start + k * PIECE, size, pieces_of_warp[k][thread]);
  }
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

INLINE void fold_threads(void *list, Shuffle *shuffle, Gather *gather, uint32_t count) {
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

static LaunchEnvironment *SHARED launch_environment;

// Every thread of a kernel that reduces across teams calls it first, so none has to wait for it.
INLINE void __ferry_start_reducing(LaunchEnvironment *launch) { launch_environment = launch; }

INLINE void *__ferry_records(void) { return (char *)launch_environment + RECORDS_OFFSET; }

// The team has stored its record. Returns whether every other team has done so. The counter ends
// at 0, ready for the next kernel.
INLINE bool __ferry_is_last_team(void) {
  uint32_t last = gpu_grid_size(0) - 1;
  gpu_hand_over();
  if (gpu_count_around(&launch_environment->teams_done, last) != last) return false;
  gpu_hand_over();
  return true;
}

// Always in the same order, so a given grid gives the same rounding on every run.
static INLINE void fold_records(void *list, RecordStep *load, RecordStep *combine, uint32_t first,
                                uint32_t step) {
  enum { BATCH = 4 }; // loads that are in flight together, while the rest of the device is idle
  void *all = __ferry_records();
  uint32_t team = first + step, teams = gpu_grid_size(0);
  load(all, (int32_t)first, list);
#pragma nounroll
  for (; team + (BATCH - 1) * step < teams; team += BATCH * step)
    for (uint32_t k = 0; k < BATCH; k++) combine(all, (int32_t)(team + k * step), list);
#pragma nounroll
  for (; team < teams; team += step) combine(all, (int32_t)team, list);
}

// The last team folds every record into the list of its thread 0, and returns true to that thread.
INLINE bool __ferry_fold_teams(void *list, Shuffle *shuffle, Gather *gather, RecordStep *load,
                               RecordStep *combine) {
  Context context = current_context();
  uint32_t thread = thread_number_of(context), threads = team_size_of(context);
  if (thread < gpu_grid_size(0)) fold_records(list, load, combine, thread, threads);
  if (threads > 1) fold_threads(list, shuffle, gather, smaller(gpu_grid_size(0), threads));
  return thread == 0;
}

static bool SHARED is_last_team;

// For a team whose every thread is here, each with a list of its own. Thread 0 has the values.
INLINE int32_t __kmpc_nvptx_teams_reduce_nowait_v2(const void *ident, void *buffer,
                                                   uint32_t record_count, size_t size, void *list,
                                                   Shuffle *shuffle, Gather *gather,
                                                   RecordStep *store, RecordStep *combine_into,
                                                   RecordStep *load, RecordStep *combine) {
  TRACE();
  Context context = current_context();
  bool is_main = thread_number_of(context) == 0;
  if (gpu_grid_size(0) == 1) return is_main;
  if (is_main) {
    store(__ferry_records(), (int32_t)gpu_block_id(0), list);
    is_last_team = __ferry_is_last_team();
  }
  team_barrier(context);
  return is_last_team && __ferry_fold_teams(list, shuffle, gather, load, combine);
}

static uint32_t turn_of_teams;

// In place of the above, where a kernel may reduce more than once: the records serve only once.
// Each team folds its own values into the original.
INLINE int32_t __ferry_begin_team_turn(void) {
  if (thread_number_of(current_context()) != 0) return false;
  lock_take(&turn_of_teams);
  return true;
}

INLINE void __ferry_end_team_turn(int32_t has_turn) {
  if (has_turn) lock_release(&turn_of_teams);
}
