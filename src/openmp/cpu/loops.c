#include "openmp/cpu/loops.h"

#include "openmp/cpu/fibers.h"
#include "openmp/cpu/shares.h"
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

// A lone team takes its chunks as one, which saves a parallel region for each, unless that region
// can tell.
static Share team_share(const Ident *ident, int32_t kind, uint64_t trips, uint64_t chunk) {
  const Sharer team = {(uint64_t)cpu_team.number, (uint64_t)cpu_team.count};
  cpu_team.has_distributed = true;
  if (kind == DISTRIBUTE || (team.count == 1 && ident->hint != HINT_FULL_TEAM_SIZE))
    return share_evenly(team, trips);
  return share_in_chunks(team, trips, chunk);
}

// So does a lone thread, unless the chunk is 1: in `distribute parallel for`, clang then runs one
// iteration for each stride whatever the bounds say.
static Share thread_share(int32_t kind, uint64_t trips, uint64_t chunk) {
  const Sharer thread = {(uint64_t)cpu_fibers_thread_num(), (uint64_t)cpu_fibers_num_threads()};
  if (kind == STATIC || (thread.count == 1 && chunk > 1)) return share_evenly(thread, trips);
  return share_in_chunks(thread, trips, chunk);
}

static Share static_share(const Ident *ident, int32_t schedule, uint64_t trips, int64_t chunk,
                          const void *caller) {
  int32_t kind = schedule & ~MODIFIERS;
  uint64_t length = (uint64_t)MAX(chunk, 1);
  if (kind == DISTRIBUTE || kind == DISTRIBUTE_CHUNKED)
    return team_share(ident, kind, trips, length);
  return thread_share(kind, trips, length);
}

SHARE_STATIC_INITS(static_share)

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
    SHARE_STATIC_IMPORTS,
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
