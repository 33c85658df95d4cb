// The loops of flang, which hands over the body as a function and leaves the looping to the
// runtime. Iterations count from 0. A chunk of 0 means that the program named none.
#include "device/context.h"

typedef void Body32(uint32_t iteration, void *captures);
typedef void Body64(uint64_t iteration, void *captures);

// One of the two functions is set.
typedef struct {
  Body32 *narrow;
  Body64 *wide;
  void *captures;
} Body;

// Who shares a loop, and in what pieces.
typedef struct {
  uint64_t member, members, chunk;
} Sharers;

static INLINE Sharers threads_of_team(uint64_t chunk) {
  Context context = current_context();
  return (Sharers){thread_number_of(context), team_size_of(context), chunk ? chunk : 1};
}

static INLINE void run_one(Body body, uint64_t iteration) {
  if (body.narrow)
    body.narrow((uint32_t)iteration, body.captures);
  else
    body.wide(iteration, body.captures);
}

// The usual chunk of 1 gets the plain loop that a CUDA programmer would write.
static INLINE void run_share(Body body, uint64_t begin, uint64_t end, Sharers sharers) {
  uint64_t chunk = sharers.chunk, step = sharers.members * chunk;
  for (uint64_t first = begin + sharers.member * chunk; first < end; first += step) {
    uint64_t length = chunk == 1 ? 1 : lesser(chunk, end - first);
    for (uint64_t i = 0; i < length; i++) run_one(body, first + i);
  }
}

static INLINE void run_on_grid(Body body, uint64_t count, uint64_t team_chunk, Sharers threads) {
  uint64_t team = gpu_block_id(0), teams = gpu_grid_size(0);
  if (!team_chunk) {
    run_share(
        body, 0, count,
        (Sharers){team * threads.members + threads.member, teams * threads.members, threads.chunk});
    return;
  }
  for (uint64_t first = team * team_chunk; first < count; first += teams * team_chunk)
    run_share(body, first, lesser(first + team_chunk, count), threads);
}

// The last argument promises that there are threads enough, which nothing here depends on.
#define BODY_LOOPS(suffix, Count, Function, width)                                                 \
  INLINE void __kmpc_for_static_loop_##suffix(const void *ident, Function *body, void *captures,   \
                                              Count count, Count threads, Count chunk,             \
                                              int8_t is_one_each) {                                \
    run_share((Body){.width = body, .captures = captures}, 0, count, threads_of_team(chunk));      \
  }                                                                                                \
  INLINE void __kmpc_distribute_static_loop_##suffix(const void *ident, Function *body,            \
                                                     void *captures, Count count, Count chunk,     \
                                                     int8_t is_one_each) {                         \
    run_on_grid((Body){.width = body, .captures = captures}, count, chunk, (Sharers){0, 1, 1});    \
  }                                                                                                \
  INLINE void __kmpc_distribute_for_static_loop_##suffix(                                          \
      const void *ident, Function *body, void *captures, Count count, Count threads,               \
      Count team_chunk, Count thread_chunk, int8_t is_one_each) {                                  \
    run_on_grid((Body){.width = body, .captures = captures}, count, team_chunk,                    \
                threads_of_team(thread_chunk));                                                    \
  }

// A count is never negative, so the signed forms take it as it is.
BODY_LOOPS(4, uint32_t, Body32, narrow)
BODY_LOOPS(4u, uint32_t, Body32, narrow)
BODY_LOOPS(8, uint64_t, Body64, wide)
BODY_LOOPS(8u, uint64_t, Body64, wide)
