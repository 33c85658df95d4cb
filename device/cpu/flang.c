// flang calls a GPU's device runtime even in code for the CPU device. These are those calls, made
// of libomp's. `ferry fc` merges this file into each source's device code before that is optimized,
// so a loop's body is inlined into its loop, and the names here stay private to Fortran.
//
// A kernel is the code of one team. src/omp/host_kernel.c starts the teams.
#include <stddef.h>
#include <stdint.h>

#define INLINE __attribute__((always_inline))

typedef void Region(int32_t *thread, int32_t *zero, void *shared);

int omp_get_num_teams(void);
int omp_get_team_num(void);
int omp_get_thread_num(void);
int32_t __kmpc_global_thread_num(void *place);
void __kmpc_push_num_threads(void *place, int32_t thread, int32_t count);
void __kmpc_push_proc_bind(void *place, int32_t thread, int32_t policy);
void __kmpc_fork_call(void *place, int32_t count, Region *region, ...);
void __kmpc_barrier(void *place, int32_t thread);
void __kmpc_critical(void *place, int32_t thread, void *lock);
void __kmpc_end_critical(void *place, int32_t thread, void *lock);

enum { RUNS_USER_CODE = -1, COMBINE_NOW = 1 };

INLINE int32_t __kmpc_target_init(const void *kernel, void *launch) { return RUNS_USER_CODE; }
INLINE void __kmpc_target_deinit(void) {}

// flang gathers all that a region shares in one argument.
INLINE void __kmpc_parallel_60(void *place, int32_t thread, int32_t condition, int32_t threads,
                               int32_t binding, Region *region, void *wrapper, void **arguments,
                               int64_t count, int32_t is_strict) {
  if (count > 1) __builtin_trap();
  if (!condition || threads > 0) __kmpc_push_num_threads(place, thread, condition ? threads : 1);
  if (binding >= 0) __kmpc_push_proc_bind(place, thread, binding);
  __kmpc_fork_call(place, 1, region, count ? arguments[0] : NULL);
}

// libomp's reductions are among the threads of one team, and flang uses the same call to reduce
// across teams. So each thread combines its own value, under a lock that all teams share.
INLINE int32_t __kmpc_reduce(void *place, int32_t thread, int32_t count, size_t size, void *values,
                             void *combine, void *lock) {
  __kmpc_critical(place, thread, lock);
  return COMBINE_NOW;
}

INLINE int32_t __kmpc_reduce_nowait(void *place, int32_t thread, int32_t count, size_t size,
                                    void *values, void *combine, void *lock) {
  return __kmpc_reduce(place, thread, count, size, values, combine, lock);
}

INLINE void __kmpc_end_reduce(void *place, int32_t thread, void *lock) {
  __kmpc_end_critical(place, thread, lock);
}

INLINE void __kmpc_end_reduce_nowait(void *place, int32_t thread, void *lock) {
  __kmpc_end_reduce(place, thread, lock);
}

// One of several who divide iterations: a team of a league, or a thread of a team.
typedef struct {
  uint64_t number, count;
  uint64_t chunk; // 0 gives each a single run
} Share;

// A sharer's iterations are `length` from `first`, and again every `stride`.
typedef struct {
  uint64_t first, length, stride;
} Runs;

static INLINE Runs runs_of(Share share, uint64_t trips) {
  if (share.chunk)
    return (Runs){share.number * share.chunk, share.chunk, share.count * share.chunk};
  uint64_t each = trips / share.count, spare = trips % share.count;
  bool has_spare = share.number < spare;
  return (Runs){share.number * each + (has_spare ? share.number : spare), each + has_spare, trips};
}

static INLINE uint64_t length_at(Runs runs, uint64_t start, uint64_t trips) {
  return runs.length < trips - start ? runs.length : trips - start;
}

static INLINE Share this_team(uint64_t chunk) {
  return (Share){(uint64_t)omp_get_team_num(), (uint64_t)omp_get_num_teams(), chunk};
}

static INLINE Share this_thread(uint64_t threads, uint64_t chunk) {
  return (Share){(uint64_t)omp_get_thread_num(), threads, chunk};
}

static const Share alone = {0, 1, 0};

// flang emits no barrier after a worksharing loop, with or without nowait, so the loop has one.
// NOLINTBEGIN(bugprone-macro-parentheses): Index is a type
#define LOOPS(suffix, Index)                                                                       \
  static INLINE void iterate_##suffix(void (*body)(Index, void *), void *shared, uint64_t trips,   \
                                      Share team, Share thread) {                                  \
    const Runs outer = runs_of(team, trips);                                                       \
    for (uint64_t base = outer.first; base < trips; base += outer.stride) {                        \
      uint64_t size = length_at(outer, base, trips);                                               \
      const Runs inner = runs_of(thread, size);                                                    \
      for (uint64_t start = inner.first; start < size; start += inner.stride) {                    \
        Index first = (Index)(base + start), end = first + (Index)length_at(inner, start, size);   \
        for (Index i = first; i < end; i++) body(i, shared);                                       \
      }                                                                                            \
    }                                                                                              \
  }                                                                                                \
  INLINE void __kmpc_distribute_for_static_loop_##suffix(                                          \
      void *place, void (*body)(Index, void *), void *shared, Index trips, Index threads,          \
      Index team_chunk, Index thread_chunk, uint8_t is_one_each) {                                 \
    iterate_##suffix(body, shared, trips, this_team(team_chunk),                                   \
                     this_thread(threads, thread_chunk));                                          \
  }                                                                                                \
  INLINE void __kmpc_distribute_static_loop_##suffix(void *place, void (*body)(Index, void *),     \
                                                     void *shared, Index trips, Index chunk,       \
                                                     uint8_t is_one_each) {                        \
    iterate_##suffix(body, shared, trips, this_team(chunk), alone);                                \
  }                                                                                                \
  INLINE void __kmpc_for_static_loop_##suffix(void *place, void (*body)(Index, void *),            \
                                              void *shared, Index trips, Index threads,            \
                                              Index chunk, uint8_t is_one_each) {                  \
    iterate_##suffix(body, shared, trips, alone, this_thread(threads, chunk));                     \
    __kmpc_barrier(place, __kmpc_global_thread_num(place));                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

LOOPS(4u, uint32_t)
LOOPS(8u, uint64_t)
