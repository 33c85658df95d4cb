#include "observe/check/schedule/teams.h"

#include "observe/check/races/agents.h"
#include "observe/check/records/state.h"
#include "openmp/cpu/outlined.h"
#include "wire/cpu_hints.h"

// Iterations are checked against each other whoever runs them, so a kernel that cannot tell needs
// only a few teams and threads.
enum {
  USUAL_THREADS = 128,
  FEW_THREADS = 7,
  FEWEST_TEAMS = 4,
  MOST_TEAMS = 16,
  TRIPS_FOR_A_TEAM = 32
};

static void run_league(const CpuGrid *grid, int32_t count, int32_t limit, KernelCall body) {
  uint64_t usual = MIN(MAX(grid->trip_count / TRIPS_FOR_A_TEAM, FEWEST_TEAMS), MOST_TEAMS);
  const Team team = {0, count ? count : (int32_t)usual, MIN(limit, LARGEST_CPU_TEAM), count};
  scheduler_run(&(Group){LEVEL_TEAM, team.count, body, {.size = 1}, team, grid});
}

void teams_run_kernel(const CpuGrid *grid, const KernelCall *call) {
  const Team team = {0, 1, MIN(grid->thread_limit, LARGEST_CPU_TEAM), true};
  if (grid->is_one_team && grid->teams != 1)
    run_league(grid, grid->teams, grid->thread_limit, *call);
  else
    scheduler_run(&(Group){LEVEL_KERNEL, 1, *call, {.size = 1}, team, grid});
}

static void push_num_teams(const Ident *ident, int32_t thread, int32_t teams, int32_t limit) {
  Fiber *fiber = scheduler_fiber();
  fiber->next_teams = MAX(teams, 0);
  fiber->next_limit = MAX(limit, 0);
}

static void push_num_teams_51(const Ident *ident, int32_t thread, int32_t fewest, int32_t most,
                              int32_t limit) {
  push_num_teams(ident, thread, MAX(fewest, most), limit);
}

static void call_outlined(void *outlined) { cpu_outlined_call(outlined); }

static void fork_teams(const Ident *ident, int32_t count, Microtask *body, ...) {
  CPU_OUTLINED_FROM_ARGUMENTS(outlined, body, count);
  const Fiber *fiber = scheduler_fiber();
  const CpuGrid *grid = fiber->group->grid;
  run_league(grid, fiber->next_teams ? fiber->next_teams : grid->teams,
             fiber->next_limit ? fiber->next_limit : grid->thread_limit,
             (KernelCall){call_outlined, &outlined});
}

// Parallel regions

static Member member_inside(Member *outer, int32_t size) {
  return (Member){outer,         0, size, outer->level + 1, outer->active_level + (size > 1),
                  outer->threads};
}

static int get_thread_limit(void) {
  int32_t limit = scheduler_fiber()->team.thread_limit;
  return limit ? limit : LARGEST_CPU_TEAM;
}

static int get_max_threads(void) {
  const Fiber *fiber = scheduler_fiber();
  if (fiber->member->threads) return fiber->member->threads;
  return fiber->team.thread_limit ? fiber->team.thread_limit : USUAL_THREADS;
}

// As on a GPU, a nested region has one thread.
static int32_t choose_size(const Fiber *fiber, const Ident *ident) {
  if (!fiber->group || fiber->member->active_level || !omp_get_max_active_levels()) return 1;
  int32_t size =
      MIN(fiber->next_threads ? fiber->next_threads : get_max_threads(), get_thread_limit());
  bool is_chosen = fiber->next_threads || fiber->member->threads;
  return ident->hint == HINT_ANY_TEAM_SIZE && !is_chosen ? MIN(size, FEW_THREADS) : size;
}

static void enter_alone(Fiber *fiber, Member *member) {
  fiber->member = member;
  fiber->next_threads = 0;
  fiber->agent.serial_regions++;
  if (fiber->group) present.next_iteration = NO_ITERATION;
}

static Member *leave_alone(Fiber *fiber) {
  Member *member = fiber->member;
  fiber->member = member->outer;
  fiber->agent.serial_regions--;
  return member;
}

static void run_region(const Ident *ident, CpuOutlined *outlined) {
  Fiber *fiber = scheduler_fiber();
  Member member = member_inside(fiber->member, choose_size(fiber, ident));
  member.has_chosen_size = fiber->next_threads || member.threads;
  if (member.size == 1) {
    enter_alone(fiber, &member);
    cpu_outlined_call(outlined);
    leave_alone(fiber);
    return;
  }
  fiber->next_threads = 0;
  Group threads = {LEVEL_THREAD, member.size, {call_outlined, outlined}, member, fiber->team};
  scheduler_run(&threads);
  VECTOR_FREE(&threads.doacross_loops);
}

static void fork_call(const Ident *ident, int32_t count, Microtask *body, ...) {
  CPU_OUTLINED_FROM_ARGUMENTS(outlined, body, count);
  run_region(ident, &outlined);
}

static void fork_call_if(const Ident *ident, int32_t count, Microtask *body, int32_t condition,
                         void *captures) {
  if (!condition) scheduler_fiber()->next_threads = 1;
  run_region(ident, &(CpuOutlined){body, captures != NULL, &captures});
}

static void serialized_parallel(const Ident *ident, int32_t thread) {
  Fiber *fiber = scheduler_fiber();
  const Member member = member_inside(fiber->member, 1);
  enter_alone(fiber, check_clone(&member, sizeof member));
}

static void end_serialized_parallel(const Ident *ident, int32_t thread) {
  free(leave_alone(scheduler_fiber()));
}

static void push_num_threads(const Ident *ident, int32_t thread, int32_t threads) {
  scheduler_fiber()->next_threads = MAX(threads, 0);
}

static void push_num_threads_strict(const Ident *ident, int32_t thread, int32_t threads,
                                    int severity, const char *message) {
  push_num_threads(ident, thread, threads);
  if (choose_size(scheduler_fiber(), ident) < threads)
    __kmpc_error(ident, severity, message ? message : "num_threads(strict) cannot be met");
}

static void push_proc_bind(const Ident *ident, int32_t thread, int32_t policy) {}

// Routines

static void set_num_threads(int threads) { scheduler_fiber()->member->threads = MAX(threads, 1); }

static int get_team_num(void) {
  agents_reveal(LEVEL_TEAM);
  return scheduler_fiber()->team.number;
}

static const Member *member_at(int level) {
  const Member *member = scheduler_fiber()->member;
  while (member && member->level != level) member = member->outer;
  return member;
}

static int get_ancestor_thread_num(int level) {
  const Member *member = member_at(level);
  if (member && member->size > 1) agents_reveal(LEVEL_THREAD);
  return member ? member->number : -1;
}

static int get_team_size(int level) {
  const Member *member = member_at(level);
  return member ? member->size : -1;
}

static int get_num_teams(void) { return scheduler_fiber()->team.count; }
static int get_level(void) { return scheduler_fiber()->member->level; }
static int get_active_level(void) { return scheduler_fiber()->member->active_level; }
static int in_parallel(void) { return get_active_level() > 0; }
static int get_thread_num(void) { return get_ancestor_thread_num(get_level()); }
static int get_num_threads(void) { return scheduler_fiber()->member->size; }

// Fortran code that does not use omp_lib passes addresses, to names that end in an underscore.
static void set_num_threads_(const int *threads) { set_num_threads(*threads); }
static int get_ancestor_thread_num_(const int *level) { return get_ancestor_thread_num(*level); }
static int get_team_size_(const int *level) { return get_team_size(*level); }

#define QUERY(name) CPU_IMPORT(omp_##name, name), CPU_IMPORT(omp_##name##_, name)
#define WITH_ARGUMENT(name) CPU_IMPORT(omp_##name, name), CPU_IMPORT(omp_##name##_, name##_)

const CpuImport teams_imports[] = {
    CPU_IMPORT(__kmpc_push_num_teams, push_num_teams),
    CPU_IMPORT(__kmpc_push_num_teams_51, push_num_teams_51),
    CPU_IMPORT(__kmpc_fork_teams, fork_teams),
    CPU_IMPORT(__kmpc_fork_call, fork_call),
    CPU_IMPORT(__kmpc_fork_call_if, fork_call_if),
    CPU_IMPORT(__kmpc_serialized_parallel, serialized_parallel),
    CPU_IMPORT(__kmpc_end_serialized_parallel, end_serialized_parallel),
    CPU_IMPORT(__kmpc_push_num_threads, push_num_threads),
    CPU_IMPORT(__kmpc_push_num_threads_strict, push_num_threads_strict),
    CPU_IMPORT(__kmpc_push_proc_bind, push_proc_bind),
    QUERY(get_team_num),
    QUERY(get_num_teams),
    QUERY(get_thread_num),
    QUERY(get_num_threads),
    QUERY(get_max_threads),
    QUERY(get_thread_limit),
    QUERY(get_level),
    QUERY(get_active_level),
    QUERY(in_parallel),
    WITH_ARGUMENT(set_num_threads),
    WITH_ARGUMENT(get_ancestor_thread_num),
    WITH_ARGUMENT(get_team_size),
    {0},
};
