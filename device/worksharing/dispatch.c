// Loops whose threads ask for one chunk after another: dynamic, guided, runtime and ordered ones.
//
// A team has one record for its loop, and meets at the start of each to fill it in. Nothing comes
// from the heap. What else a thread must remember is in the compiler's own variables for the
// bounds: they start out as the whole loop, and then keep the thread's last chunk.
#include "device/controls.h"
#include "device/lockstep.h"
#include "device/support/debug.h"
#include "device/worksharing/loops.h"

typedef struct {
  uint64_t start, count;
  uint64_t chunk; // 0: one run for each thread
  uint8_t kind;   // static, dynamic or guided
  bool is_ordered;
} Loop;

typedef struct {
  uint64_t first, length;
} Chunk;

static Loop SHARED team_loop;
static uint64_t SHARED chunks_taken;
static uint32_t SHARED ordered_turn; // the member that holds the earliest unfinished chunk

enum { HAS_NO_CHUNK_YET = 1, HAS_PASSED_TURN = 2 };
static uint8_t SHARED progress[MOST_THREADS];

static INLINE bool take_progress(uint8_t bit) {
  uint8_t bits = progress[gpu_thread_id(0)];
  progress[gpu_thread_id(0)] = bits & ~bit;
  return bits & bit;
}

static INLINE Loop with_schedule(Loop loop, Context context, int32_t schedule, int64_t chunk) {
  loop.chunk = chunk > 0 ? (uint64_t)chunk : 1;
  loop.kind = KIND_STATIC;
  if (schedule == SCHEDULE_RUNTIME || schedule == SCHEDULE_RUNTIME_SIMD) {
    Controls controls = controls_of(context);
    bool is_named = controls.schedule != KIND_UNSET && controls.schedule != KIND_AUTO;
    loop.kind = is_named ? controls.schedule : KIND_STATIC;
    loop.chunk = is_named ? controls.chunk : 1;
  }
  if (schedule == SCHEDULE_STATIC) loop.chunk = 0;
  if (schedule == SCHEDULE_DYNAMIC) loop.kind = KIND_DYNAMIC;
  if (schedule == SCHEDULE_GUIDED || schedule == SCHEDULE_GUIDED_SIMD) loop.kind = KIND_GUIDED;
  // Ordered chunks end in turn, so asking for them in turn is what the threads would do anyway.
  if (loop.is_ordered) loop.kind = KIND_STATIC;
  loop.chunk = lesser(loop.chunk, loop.count);
  return loop;
}

static INLINE void begin_loop(Context context, int32_t schedule, uint64_t start, uint64_t count,
                              int64_t chunk) {
  progress[gpu_thread_id(0)] |= HAS_NO_CHUNK_YET;
  if (!is_in_active_team(context)) return;
  take_progress(HAS_PASSED_TURN);
  team_barrier(context);
  forget_cancellation(context);
  if (gpu_thread_id(0) == 0) {
    schedule &= ~SCHEDULE_MODIFIERS;
    Loop loop = {start, count, .is_ordered = schedule >= SCHEDULE_FIRST_ORDERED};
    if (loop.is_ordered) schedule -= SCHEDULE_FIRST_ORDERED - SCHEDULE_STATIC_CHUNKED;
    team_loop = with_schedule(loop, context, schedule, chunk);
    chunks_taken = 0;
    ordered_turn = 0;
  }
  team_barrier(context);
}

static INLINE Crew crew_of_loop(Context context) {
  return crew_of(context, team_loop.is_ordered || is_in_doacross());
}

static INLINE void await_turn(Crew crew) {
  while (PEEK(&ordered_turn) != crew.member) gpu_pause();
  gpu_fence_block();
}

static INLINE void pass_turn(Crew crew) {
  gpu_fence_block();
  wake_waiters((uint32_t *)&ordered_turn, crew.member + 1 == crew.members ? 0 : crew.member + 1);
}

static INLINE Chunk cut_to_loop(uint64_t first, uint64_t length) {
  return (Chunk){first, first < team_loop.count ? lesser(length, team_loop.count - first) : 0};
}

// Each round gives out half of what is left, in one chunk for each member. So a chunk follows from
// its number alone, and taking it is one atomic addition however many threads compete.
static INLINE Chunk guided_chunk(uint64_t number, uint32_t members) {
  uint64_t first = 0, least = team_loop.chunk;
  for (; first < team_loop.count; number -= members) {
    uint64_t length = (team_loop.count - first) / (2 * members);
    if (length <= least) break;
    if (number < members) return (Chunk){first + number * length, length};
    first += members * length;
  }
  return cut_to_loop(first + number * least, least);
}

static INLINE Chunk static_chunk(Crew crew, bool is_first, uint64_t previous) {
  uint64_t chunk = team_loop.chunk;
  if (chunk)
    return cut_to_loop(is_first ? crew.member * chunk : previous + crew.members * chunk, chunk);
  Share run = one_run_each(team_loop.count, 1, crew.member, crew.members);
  return (Chunk){run.first, is_first ? run.length : 0};
}

static Chunk next_of_team(Context context, bool is_first, uint64_t previous) {
  Crew crew = crew_of_loop(context);
  if (!crew.has_this_thread) return (Chunk){0};
  if (team_loop.is_ordered && !is_first && !take_progress(HAS_PASSED_TURN)) {
    await_turn(crew);
    pass_turn(crew);
  }
  if (team_loop.kind == KIND_STATIC) return static_chunk(crew, is_first, previous);
  uint64_t number = __atomic_fetch_add(&chunks_taken, 1, __ATOMIC_RELAXED);
  if (team_loop.kind == KIND_GUIDED) return guided_chunk(number, crew.members);
  return cut_to_loop(number * team_loop.chunk, team_loop.chunk);
}

#define DISPATCH(suffix, Bound, Step)                                                              \
  INLINE void __kmpc_dispatch_init_##suffix(const void *ident, int32_t id, int32_t schedule,       \
                                            Bound lower, Bound upper, Step step, Step chunk) {     \
    TRACE();                                                                                       \
    uint64_t count = upper < lower ? 0 : (uint64_t)upper - (uint64_t)lower + 1;                    \
    begin_loop(current_context(), schedule, (uint64_t)lower, count, chunk);                        \
  }                                                                                                \
  INLINE int32_t __kmpc_dispatch_next_##suffix(const void *ident, int32_t id, int32_t *is_last,    \
                                               Bound *lower, Bound *upper, Step *step) {           \
    Context context = current_context();                                                           \
    bool is_first = take_progress(HAS_NO_CHUNK_YET);                                               \
    if (!is_in_active_team(context)) {                                                             \
      if (is_first) *is_last = true;                                                               \
      return is_first;                                                                             \
    }                                                                                              \
    Chunk chunk = next_of_team(context, is_first, (uint64_t)*lower - team_loop.start);             \
    if (!chunk.length) return false;                                                               \
    *lower = (Bound)(team_loop.start + chunk.first);                                               \
    *upper = (Bound)(team_loop.start + chunk.first + chunk.length - 1);                            \
    *is_last = chunk.first + chunk.length == team_loop.count;                                      \
    return true;                                                                                   \
  }                                                                                                \
  INLINE void __kmpc_dispatch_fini_##suffix(const void *ident, int32_t id) {}

DISPATCH(4, int32_t, int32_t)
DISPATCH(4u, uint32_t, int32_t)
DISPATCH(8, int64_t, int64_t)
DISPATCH(8u, uint64_t, int64_t)

INLINE void __kmpc_dispatch_deinit(const void *ident, int32_t id) {}

INLINE void __kmpc_ordered(const void *ident, int32_t id) {
  TRACE();
  Context context = current_context();
  if (is_in_active_team(context)) await_turn(crew_of_loop(context));
}

// With one iteration in a chunk, the next need not wait for the rest of this one.
INLINE void __kmpc_end_ordered(const void *ident, int32_t id) {
  Context context = current_context();
  if (!is_in_active_team(context) || team_loop.chunk != 1) return;
  progress[gpu_thread_id(0)] |= HAS_PASSED_TURN;
  pass_turn(crew_of_loop(context));
}
