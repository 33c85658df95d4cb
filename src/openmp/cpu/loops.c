#include "openmp/cpu/loops.h"

#include "base/util.h"
#include "openmp/cpu/fibers.h"
#include "wire/cpu_hints.h"

// The compilers' numbers for schedules.
enum {
  STATIC_CHUNKED = 33,
  STATIC = 34,
  DYNAMIC = 35,
  GUIDED = 36,
  RUNTIME = 37,
  ORDERED = 32, // is added to those above
  DISTRIBUTE_CHUNKED = 91,
  DISTRIBUTE = 92,
  MONOTONIC = 1 << 29,
  NONMONOTONIC = 1 << 30,
  MODIFIERS = MONOTONIC | NONMONOTONIC,
};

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

static Share no_share(uint64_t trips) { return (Share){trips, 0, 1}; }

static Share even_share(Sharer sharer, uint64_t trips) {
  if (sharer.number >= trips) return no_share(trips);
  uint64_t each = trips / sharer.count, spare = trips % sharer.count;
  uint64_t first = sharer.number * each + MIN(sharer.number, spare);
  uint64_t length = each + (sharer.number < spare);
  return (Share){first, length, trips - first, first + length == trips};
}

static Share chunked_share(Sharer sharer, uint64_t trips, uint64_t chunk) {
  uint64_t chunks = divide_up(trips, chunk);
  if (sharer.number >= chunks) return no_share(trips);
  uint64_t first = sharer.number * chunk;
  bool has_more = chunks - sharer.number > sharer.count;
  return (Share){first, MIN(chunk, trips - first), has_more ? sharer.count * chunk : trips - first,
                 (chunks - 1) % sharer.count == sharer.number};
}

// A lone team takes its chunks as one, which saves a parallel region for each, unless that region
// can tell.
static Share team_share(const Ident *ident, int32_t kind, uint64_t trips, uint64_t chunk) {
  const Sharer team = {(uint64_t)cpu_team.number, (uint64_t)cpu_team.count};
  cpu_team.has_distributed = true;
  if (kind == DISTRIBUTE || (team.count == 1 && ident->hint != HINT_FULL_TEAM_SIZE))
    return even_share(team, trips);
  return chunked_share(team, trips, chunk);
}

// So does a lone thread, unless the chunk is 1: in `distribute parallel for`, clang then runs one
// iteration for each stride whatever the bounds say.
static Share thread_share(int32_t kind, uint64_t trips, uint64_t chunk) {
  const Sharer thread = {(uint64_t)cpu_fibers_thread_num(), (uint64_t)cpu_fibers_num_threads()};
  if (kind == STATIC || (thread.count == 1 && chunk > 1)) return even_share(thread, trips);
  return chunked_share(thread, trips, chunk);
}

static Share static_share(const Ident *ident, int32_t schedule, uint64_t trips, int64_t chunk) {
  int32_t kind = schedule & ~MODIFIERS;
  uint64_t length = (uint64_t)MAX(chunk, 1);
  if (kind == DISTRIBUTE || kind == DISTRIBUTE_CHUNKED)
    return team_share(ident, kind, trips, length);
  return thread_share(kind, trips, length);
}

// A sharer with nothing to do gets a lower bound just past the upper one.
// NOLINTBEGIN(bugprone-macro-parentheses): Index and Step are types
#define STATIC_INIT(suffix, Index, Step)                                                           \
  static void static_init_##suffix(const Ident *ident, int32_t thread, int32_t schedule,           \
                                   int32_t *is_last, Index *lower, Index *upper, Step *stride,     \
                                   Step step, Step chunk) {                                        \
    uint64_t start = (uint64_t)*lower, end = (uint64_t)*upper, by = (uint64_t)step, trips = 0;     \
    if (step > 0 && *lower <= *upper) trips = (end - start) / by + 1;                              \
    if (step < 0 && *lower >= *upper) trips = (start - end) / -by + 1;                             \
    const Share share = static_share(ident, schedule, trips, chunk);                               \
    if (is_last) *is_last = share.has_last;                                                        \
    *stride = (Step)(share.stride * by);                                                           \
    if (!trips) return;                                                                            \
    *lower = (Index)(start + share.first * by);                                                    \
    *upper = (Index)(start + (share.first + share.length - 1) * by);                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

STATIC_INIT(4, int32_t, int32_t)
STATIC_INIT(4u, uint32_t, int32_t)
STATIC_INIT(8, int64_t, int64_t)
STATIC_INIT(8u, uint64_t, int64_t)

static void static_fini(const Ident *ident, int32_t thread) {}

typedef struct {
  int32_t schedule;
  int64_t chunk;
} Dispatch;

// libomp would take the modifier from run-sched-var too, over the one that is chosen below.
static Dispatch resolve_runtime(int32_t schedule) {
  enum { SET_STATIC = 1, SET_DYNAMIC, SET_GUIDED, SET_AUTO };
  int set, chunk;
  omp_get_schedule(&set, &chunk);
  int32_t rest = set < 0 ? (schedule & ~MODIFIERS) | MONOTONIC : schedule;
  rest -= RUNTIME;
  switch (set & INT32_MAX) {
  case SET_STATIC: return (Dispatch){rest + (chunk > 0 ? STATIC_CHUNKED : STATIC), chunk};
  case SET_GUIDED:
  case SET_AUTO: return (Dispatch){rest + GUIDED, chunk};
  default: return (Dispatch){rest + DYNAMIC, chunk};
  }
}

// In a nonmonotonic loop, libomp lets the thread that ran the last iteration go on to steal others.
// That overwrites its lastprivate values, and its note that they are the last.
static Dispatch choose_dispatch(const Ident *ident, int32_t schedule, int64_t chunk) {
  int32_t kind = schedule & ~MODIFIERS;
  Dispatch dispatch = {schedule, chunk};
  if (kind == RUNTIME || kind == RUNTIME + ORDERED) dispatch = resolve_runtime(schedule);
  if (ident->hint != HINT_ANY_CHUNK_ORDER)
    dispatch.schedule = (dispatch.schedule & ~MODIFIERS) | MONOTONIC;
  return dispatch;
}

// libomp counts in the loop's own type, and loses iterations when 32 bits are nearly full. So it
// gets every loop in 64 bits.
static void dispatch_init_8(const Ident *ident, int32_t thread, int32_t schedule, int64_t lower,
                            int64_t upper, int64_t step, int64_t chunk) {
  const Dispatch dispatch = choose_dispatch(ident, schedule, chunk);
  __kmpc_dispatch_init_8(ident, thread, dispatch.schedule, lower, upper, step, dispatch.chunk);
}

static void dispatch_init_8u(const Ident *ident, int32_t thread, int32_t schedule, uint64_t lower,
                             uint64_t upper, int64_t step, int64_t chunk) {
  const Dispatch dispatch = choose_dispatch(ident, schedule, chunk);
  __kmpc_dispatch_init_8u(ident, thread, dispatch.schedule, lower, upper, step, dispatch.chunk);
}

static void dispatch_init_4(const Ident *ident, int32_t thread, int32_t schedule, int32_t lower,
                            int32_t upper, int32_t step, int32_t chunk) {
  dispatch_init_8(ident, thread, schedule, lower, upper, step, chunk);
}

static void dispatch_init_4u(const Ident *ident, int32_t thread, int32_t schedule, uint32_t lower,
                             uint32_t upper, int32_t step, int32_t chunk) {
  dispatch_init_8(ident, thread, schedule, lower, upper, step, chunk);
}

static int dispatch_next_4(const Ident *ident, int32_t thread, int32_t *is_last, uint32_t *lower,
                           uint32_t *upper, int32_t *stride) {
  int64_t wide_lower, wide_upper, wide_stride;
  if (!__kmpc_dispatch_next_8(ident, thread, is_last, &wide_lower, &wide_upper, &wide_stride))
    return false;
  *lower = (uint32_t)wide_lower;
  *upper = (uint32_t)wide_upper;
  *stride = (int32_t)wide_stride;
  return true;
}

const CpuImport cpu_loop_imports[] = {
    CPU_IMPORT(__kmpc_for_static_init_4, static_init_4),
    CPU_IMPORT(__kmpc_for_static_init_4u, static_init_4u),
    CPU_IMPORT(__kmpc_for_static_init_8, static_init_8),
    CPU_IMPORT(__kmpc_for_static_init_8u, static_init_8u),
    CPU_IMPORT(__kmpc_for_static_fini, static_fini),
    CPU_IMPORT(__kmpc_dispatch_init_4, dispatch_init_4),
    CPU_IMPORT(__kmpc_dispatch_init_4u, dispatch_init_4u),
    CPU_IMPORT(__kmpc_dispatch_init_8, dispatch_init_8),
    CPU_IMPORT(__kmpc_dispatch_init_8u, dispatch_init_8u),
    CPU_IMPORT(__kmpc_dispatch_next_4, dispatch_next_4),
    CPU_IMPORT(__kmpc_dispatch_next_4u, dispatch_next_4),
    CPU_IMPORT(__kmpc_dispatch_fini_4, __kmpc_dispatch_fini_8),
    CPU_IMPORT(__kmpc_dispatch_fini_4u, __kmpc_dispatch_fini_8),
    {0},
};
