#include "observe/check/schedule/worksharing.h"

#include "observe/check/races/agents.h"
#include "observe/check/schedule/scheduler.h"
#include "openmp/cpu/shares.h"
#include "wire/lowering.h"

enum { IDENT_FOR_SECTIONS = 0x400 };
enum { ORDERED = SCHEDULE_FIRST_ORDERED - SCHEDULE_STATIC_CHUNKED };

typedef struct {
  enum { IN_BLOCKS, IN_CHUNKS, ON_DEMAND } kind;
  uint64_t chunk;
} Schedule;

// A program may count on a chunk's iterations coming in order, and on who gets a chunk if it has
// chosen both the schedule and the number of sharers.
static bool is_loose(Schedule schedule, Sharer sharer, bool has_chosen_count) {
  if (sharer.count == 1) return false;
  if (schedule.kind == IN_BLOCKS) return true;
  return schedule.chunk == 1 && (schedule.kind == ON_DEMAND || !has_chosen_count);
}

static Share share_of(Schedule schedule, Sharer sharer, uint64_t trips) {
  return schedule.kind == IN_BLOCKS ? share_evenly(sharer, trips)
                                    : share_in_chunks(sharer, trips, schedule.chunk);
}

// Chunks on demand go round from another thread each time, so that two such loops differ.
static Share share_among_threads(Schedule schedule, uint64_t trips, const void *code) {
  Member *member = scheduler_fiber()->member;
  Sharer thread = {(uint64_t)member->number, (uint64_t)member->size};
  if (schedule.kind == ON_DEMAND)
    thread.number = (thread.number + member->dispatches++) % thread.count;
  agents_begin_loop(code, LEVEL_ITERATION, is_loose(schedule, thread, member->has_chosen_size));
  return share_of(schedule, thread, trips);
}

static Share static_share(const Ident *ident, int32_t number, uint64_t trips, int64_t chunk,
                          const void *code) {
  const Member *member = scheduler_fiber()->member;
  if (ident->flags & IDENT_FOR_SECTIONS)
    return share_evenly((Sharer){(uint64_t)member->number, (uint64_t)member->size}, trips);
  number &= ~SCHEDULE_MODIFIERS;
  bool is_in_blocks = number == SCHEDULE_STATIC || number == SCHEDULE_DISTRIBUTE;
  const Schedule schedule = {is_in_blocks ? IN_BLOCKS : IN_CHUNKS, (uint64_t)MAX(chunk, 1)};
  if (number != SCHEDULE_DISTRIBUTE && number != SCHEDULE_DISTRIBUTE_CHUNKED)
    return share_among_threads(schedule, trips, code);
  const Team *own = &scheduler_fiber()->team;
  const Sharer team = {(uint64_t)own->number, (uint64_t)own->count};
  // In flang's combined loop each thread works out its team's share.
  if (!member->level)
    agents_begin_loop(code, LEVEL_SHARE, is_loose(schedule, team, own->has_chosen_count));
  return share_of(schedule, team, trips);
}

SHARE_STATIC_INITS(static_share)

static void static_fini(const Ident *ident, int32_t thread) { agents_end_loop(); }

// Loops that ask for each chunk

static Schedule runtime_schedule(void) {
  enum { SET_STATIC = 1 };
  int kind, chunk;
  omp_get_schedule(&kind, &chunk);
  bool is_static = (kind & INT32_MAX) == SET_STATIC;
  return (Schedule){!is_static  ? ON_DEMAND
                    : chunk > 0 ? IN_CHUNKS
                                : IN_BLOCKS,
                    (uint64_t)MAX(chunk, 1)};
}

static Schedule dispatch_schedule(int32_t number, int64_t chunk) {
  switch (number) {
  case SCHEDULE_RUNTIME:
  case SCHEDULE_RUNTIME_SIMD: return runtime_schedule();
  case SCHEDULE_STATIC: return (Schedule){IN_BLOCKS};
  case SCHEDULE_STATIC_CHUNKED: return (Schedule){IN_CHUNKS, (uint64_t)MAX(chunk, 1)};
  default: return (Schedule){ON_DEMAND, (uint64_t)MAX(chunk, 1)};
  }
}

static void dispatch_init(Dispatch loop, int32_t number, int64_t chunk, const void *code) {
  number &= ~SCHEDULE_MODIFIERS;
  loop.is_ordered = number >= SCHEDULE_FIRST_ORDERED;
  const Schedule schedule = dispatch_schedule(loop.is_ordered ? number - ORDERED : number, chunk);
  const Share share = share_among_threads(schedule, loop.trips, code);
  loop.next = share.first;
  loop.length = share.length;
  loop.stride = share.stride;
  scheduler_fiber()->member->dispatch = loop;
}

typedef struct {
  uint64_t lower, upper, step;
  bool is_last;
} Chunk;

static bool dispatch_next(Chunk *chunk) {
  Member *member = scheduler_fiber()->member;
  Dispatch *loop = &member->dispatch;
  if (loop->next >= loop->trips) {
    member->ordered_iterations += loop->is_ordered ? loop->trips : 0;
    agents_end_loop();
    return false;
  }
  uint64_t left = loop->trips - loop->next, length = MIN(loop->length, left);
  uint64_t lower = loop->start + loop->next * loop->step;
  *chunk = (Chunk){lower, lower + (length - 1) * loop->step, loop->step, length == left};
  loop->current = loop->next;
  loop->next += MIN(loop->stride, left);
  return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses): Index and Step are types
#define DISPATCH(suffix, Index, Step)                                                              \
  static void dispatch_init_##suffix(const Ident *ident, int32_t thread, int32_t schedule,         \
                                     Index lower, Index upper, Step step, Step chunk) {            \
    const Dispatch loop = {(uint64_t)lower, (uint64_t)step, SHARE_TRIPS(lower, upper, step)};      \
    dispatch_init(loop, schedule, chunk, __builtin_return_address(0));                             \
  }                                                                                                \
  static int dispatch_next_##suffix(const Ident *ident, int32_t thread, int32_t *is_last,          \
                                    Index *lower, Index *upper, Step *stride) {                    \
    Chunk chunk;                                                                                   \
    if (!dispatch_next(&chunk)) return false;                                                      \
    *lower = (Index)chunk.lower;                                                                   \
    *upper = (Index)chunk.upper;                                                                   \
    *stride = (Step)chunk.step;                                                                    \
    if (is_last) *is_last = chunk.is_last;                                                         \
    return true;                                                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

DISPATCH(4, int32_t, int32_t)
DISPATCH(4u, uint32_t, int32_t)
DISPATCH(8, int64_t, int64_t)
DISPATCH(8u, uint64_t, int64_t)

static void dispatch_deinit(const Ident *ident, int32_t thread) {}

// The turns of all the ordered loops between two barriers are counted together.
static Group *await_turn(void) {
  Group *group = scheduler_company();
  const Member *member = scheduler_fiber()->member;
  while (group &&
         group->phase.ordered_turn != member->ordered_iterations + member->dispatch.current)
    scheduler_give_way();
  return group;
}

static void ordered(const Ident *ident, int32_t thread) {
  const Group *group = await_turn();
  if (group) agents_acquire(group->phase.ordered_release);
}

static void end_ordered(const Ident *ident, int32_t thread) {
  Group *group = scheduler_company();
  if (group) group->phase.ordered_release = agents_release();
}

// It ends each iteration of an ordered loop.
static void dispatch_fini(const Ident *ident, int32_t thread) {
  Group *group = await_turn();
  if (!group) return;
  group->phase.ordered_turn++;
  scheduler_fiber()->member->dispatch.current++;
  scheduler_note_progress();
}

#define DISPATCH_IMPORTS(suffix)                                                                   \
  CPU_IMPORT(__kmpc_dispatch_init_##suffix, dispatch_init_##suffix),                               \
      CPU_IMPORT(__kmpc_dispatch_next_##suffix, dispatch_next_##suffix),                           \
      CPU_IMPORT(__kmpc_dispatch_fini_##suffix, dispatch_fini)

const CpuImport worksharing_imports[] = {
    SHARE_STATIC_IMPORTS,
    CPU_IMPORT(__kmpc_for_static_fini, static_fini),
    DISPATCH_IMPORTS(4),
    DISPATCH_IMPORTS(4u),
    DISPATCH_IMPORTS(8),
    DISPATCH_IMPORTS(8u),
    CPU_IMPORT(__kmpc_dispatch_deinit, dispatch_deinit),
    CPU_IMPORT(__kmpc_ordered, ordered),
    CPU_IMPORT(__kmpc_end_ordered, end_ordered),
    {0},
};
