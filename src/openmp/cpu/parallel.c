#include "openmp/cpu/parallel.h"

#include "openmp/cpu/fibers.h"
#include "openmp/cpu/league.h"
#include "platform/sanitizer.h"
#include "wire/cpu_hints.h"

// The num_threads clause of this thread's next region.
typedef struct {
  int32_t threads; // 0 if there is none
  bool is_strict;
} Clause;

static _Thread_local Clause next_clause;

static bool may_be_active(void) {
  return omp_get_active_level() - cpu_team.hidden_active_levels < omp_get_max_active_levels();
}

// Each thread of a nested region gets an equal part of the team's limit.
static int32_t thread_room(void) {
  int32_t limit = cpu_team.thread_limit ? cpu_team.thread_limit : INT32_MAX;
  return MAX(MIN(limit / cpu_team.siblings, cpu_team.device_threads), 1);
}

// A GPU program's thread_limit(256) costs a CPU hundreds of context switches in each team, and a
// loop gains nothing by them. Code that Ferry did not compile has no hints: there, what lies inside
// a distribute loop is taken for a loop.
static bool needs_all_threads(const Ident *ident) {
  if (ident->hint == HINT_NONE) return !cpu_team.has_distributed;
  return ident->hint != HINT_ANY_TEAM_SIZE;
}

// A teams construct or a thread_limit clause leaves it to the runtime to give fewer threads.
static int32_t choose_size(const Ident *ident, Clause clause) {
  if (!may_be_active()) return 1;
  int32_t size = MIN(clause.threads ? clause.threads : omp_get_max_threads(), thread_room());
  bool may_shrink = cpu_team.is_in_league || (cpu_team.thread_limit && !clause.threads);
  if (!may_shrink || clause.is_strict || needs_all_threads(ident)) return size;
  return MIN(size, cpu_team.cores);
}

// What each of libomp's threads does in a region.
typedef struct {
  void (*run)(const void *argument);
  const void *argument;
} Work;

typedef struct {
  Work work;
  CpuTeam team;
  int active_levels; // max-active-levels-var
} Region;

static void join_region(const int32_t *thread, const int32_t *number, const Region *region) {
  cpu_team = region->team;
  if (cpu_team.hidden_active_levels) omp_set_max_active_levels(region->active_levels);
  region->work.run(region->work.argument);
}

// The runners' own region must not count against the program's limit on nesting.
static void fork_threads(const Ident *ident, Work work, int32_t size) {
  const CpuTeam outer = cpu_team;
  Region region = {work, outer, omp_get_max_active_levels()};
  region.team.siblings = outer.siblings * size;
  region.team.device_threads = outer.device_threads / size;
  region.team.cores = MAX(outer.cores / size, 1);
  region.team.league = NULL;
  if (outer.hidden_active_levels) omp_set_max_active_levels(omp_get_active_level() + 1);
  __kmpc_push_num_threads(ident, __kmpc_global_thread_num(ident), size);
  __kmpc_fork_call(ident, 1, (Microtask *)join_region, &region);
  if (outer.hidden_active_levels) omp_set_max_active_levels(region.active_levels);
  cpu_team = outer;
}

static void run_alone(const Ident *ident, Work work) {
  int32_t thread = __kmpc_global_thread_num(ident);
  __kmpc_serialized_parallel(ident, thread);
  work.run(work.argument);
  __kmpc_end_serialized_parallel(ident, thread);
}

static void run_on_threads(const Ident *ident, Work work, int32_t size) {
  League *crowded = size > cpu_team.cores ? cpu_team.league : NULL;
  if (crowded) cpu_league_reserve(crowded, size);
  if (size == 1)
    run_alone(ident, work);
  else
    fork_threads(ident, work, size);
  if (crowded) cpu_league_release(crowded, size);
}

static void call_outlined(const void *outlined) { cpu_outlined_call(outlined); }
static void run_fibers(const void *fibers) { cpu_fibers_run(fibers); }

static CpuStack **stacks_for(const Ident *ident, int32_t size) {
  bool suits = ident->hint == HINT_FIBERS && size > cpu_team.cores && !sanitizer_watches_stacks();
  return suits ? cpu_stacks_take((size_t)size) : NULL;
}

static void run_region(const Ident *ident, const CpuOutlined *outlined) {
  int32_t size = choose_size(ident, next_clause);
  next_clause = (Clause){0};
  const CpuFibers fibers = {outlined, size, stacks_for(ident, size)};
  if (fibers.stacks)
    run_on_threads(ident, (Work){run_fibers, &fibers}, cpu_team.cores);
  else
    run_on_threads(ident, (Work){call_outlined, outlined}, size);
}

static void serialized_parallel(const Ident *ident, int32_t thread) {
  next_clause = (Clause){0};
  __kmpc_serialized_parallel(ident, thread);
}

static void fork_call(const Ident *ident, int32_t count, Microtask *body, ...) {
  CPU_OUTLINED_FROM_ARGUMENTS(outlined, body, count);
  run_region(ident, &outlined);
}

static void fork_call_if(const Ident *ident, int32_t count, Microtask *body, int32_t condition,
                         void *captures) {
  if (!condition) next_clause = (Clause){1};
  run_region(ident, &(CpuOutlined){body, captures != NULL, &captures});
}

static void push_num_threads(const Ident *ident, int32_t thread, int32_t threads) {
  next_clause = (Clause){MAX(threads, 0)};
}

static void push_num_threads_strict(const Ident *ident, int32_t thread, int32_t threads,
                                    int severity, const char *message) {
  next_clause = (Clause){MAX(threads, 0), true};
  if (choose_size(ident, next_clause) < threads)
    __kmpc_error(ident, severity, message ? message : "num_threads(strict) cannot be met");
}

const CpuImport cpu_parallel_imports[] = {
    CPU_IMPORT(__kmpc_fork_call, fork_call),
    CPU_IMPORT(__kmpc_fork_call_if, fork_call_if),
    CPU_IMPORT(__kmpc_serialized_parallel, serialized_parallel),
    CPU_IMPORT(__kmpc_push_num_threads, push_num_threads),
    CPU_IMPORT(__kmpc_push_num_threads_strict, push_num_threads_strict),
    {0},
};
