#include "openmp/cpu/league.h"

#include "openmp/cpu/controls.h"
#include "openmp/cpu/outlined.h"
#include "platform/lock.h"
#include "platform/sanitizer.h"

#include <stdatomic.h>
#include <stdlib.h>

// Runners take teams in batches, so that the counter is no bottleneck when teams have little to do.
enum { BATCHES_FOR_EACH_RUNNER = 64 };

struct League {
  const KernelCall *body;
  CpuTeam team;         // what every team starts with
  CpuControls controls; // the same
  int32_t cores, batch;
  _Atomic int64_t next_team;
  Lock lock;
  int32_t reserved_threads; // guarded by `lock`
};

static _Thread_local struct {
  int32_t teams, thread_limit;
} next_league;

void cpu_league_set_defaults(int32_t teams, int32_t thread_limit) {
  next_league.teams = teams;
  next_league.thread_limit = thread_limit;
}

static void push_num_teams(const Ident *ident, int32_t thread, int32_t teams, int32_t limit) {
  if (teams > 0) next_league.teams = teams;
  if (limit > 0) next_league.thread_limit = limit;
}

static void push_num_teams_51(const Ident *ident, int32_t thread, int32_t fewest, int32_t most,
                              int32_t limit) {
  push_num_teams(ident, thread, MAX(fewest, most), limit);
}

void cpu_league_reserve(League *league, int32_t threads) {
  lock_take(&league->lock);
  while (league->reserved_threads && threads > league->cores - league->reserved_threads)
    lock_wait(&league->lock);
  league->reserved_threads += threads;
  lock_release(&league->lock);
}

void cpu_league_release(League *league, int32_t threads) {
  lock_take(&league->lock);
  league->reserved_threads -= threads;
  lock_wake_all(&league->lock);
  lock_release(&league->lock);
}

// The thread sanitizer sees a race only between two threads, so a quick runner must not take all.
static int64_t next_batch(League *league, int64_t turn) {
  if (!sanitizer_watches_threads() || !cpu_team.league)
    return atomic_fetch_add(&league->next_team, league->batch);
  int level = cpu_team.hidden_levels - 1;
  return (turn * omp_get_team_size(level) + omp_get_ancestor_thread_num(level)) * league->batch;
}

// Teams start in the order of their numbers, as on a GPU, so one may wait for an earlier one.
static void run_teams(League *league, CpuTeam team) {
  cpu_team = team;
  for (int64_t first, turn = 0; (first = next_batch(league, turn)) < team.count; turn++) {
    int64_t end = MIN(first + league->batch, team.count);
    for (team.number = (int32_t)first; team.number < end; team.number++) {
      cpu_team = team;
      cpu_controls_write(&league->controls);
      league->body->run(league->body->argument);
    }
  }
}

// The serialized region makes libomp take the runner for a team of one, as an initial thread is.
static void be_runner(const int32_t *thread, const int32_t *number, League *league) {
  __kmpc_serialized_parallel(&nowhere, *thread);
  CpuTeam team = league->team;
  team.hidden_levels = omp_get_level();
  team.hidden_active_levels = omp_get_active_level();
  team.league = league;
  run_teams(league, team);
  __kmpc_end_serialized_parallel(&nowhere, *thread);
}

static void start_runners(League *league, int32_t count) {
  int32_t thread = __kmpc_global_thread_num(&nowhere);
  __kmpc_push_num_threads(&nowhere, thread, count);
  __kmpc_push_proc_bind(&nowhere, thread, BIND_SPREAD);
  __kmpc_fork_call(&nowhere, 1, (Microtask *)be_runner, league);
}

static int32_t most_threads = INT32_MAX; // in a league

// libomp has warned of a value that is no number.
static void read_most_threads(void) {
  const char *setting = getenv("KMP_TEAMS_THREAD_LIMIT");
  long value = setting ? strtol(setting, NULL, 10) : 0;
  if (value > 0) most_threads = (int32_t)MIN(value, INT32_MAX);
}

static void obey_most_threads(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_most_threads);
  cpu_team.cores = MIN(cpu_team.cores, most_threads);
  cpu_team.device_threads = MIN(cpu_team.device_threads, most_threads);
}

static CpuTeam divide_among(int32_t runners, int32_t teams, int32_t limit) {
  return (CpuTeam){.count = teams,
                   .thread_limit = limit,
                   .siblings = 1,
                   .device_threads = cpu_team.device_threads / runners,
                   .cores = cpu_team.cores / runners,
                   .is_in_league = true,
                   .has_distributed = cpu_team.has_distributed};
}

void cpu_league_run(const KernelCall *team) {
  const CpuTeam outer = cpu_team;
  obey_most_threads();
  int32_t teams = MAX(next_league.teams, 1), limit = next_league.thread_limit;
  int32_t runners = cpu_team.takes_turns ? 1 : MIN(teams, cpu_team.cores);
  League league = {.body = team,
                   .team = divide_among(runners, teams, limit),
                   .controls = cpu_controls_read(),
                   .cores = cpu_team.cores,
                   .batch = teams / runners / BATCHES_FOR_EACH_RUNNER + 1,
                   .lock = LOCK(LEAGUE)};
  league.controls.threads = limit ? MIN(limit, LARGEST_CPU_TEAM) : league.team.cores;
  if (runners > 1)
    start_runners(&league, runners);
  else
    run_teams(&league, league.team);
  cpu_team = outer;
}

static void call_outlined(void *outlined) { cpu_outlined_call(outlined); }

static void fork_teams(const Ident *ident, int32_t count, Microtask *body, ...) {
  CPU_OUTLINED_FROM_ARGUMENTS(outlined, body, count);
  cpu_league_run(&(KernelCall){call_outlined, &outlined});
}

const CpuImport cpu_league_imports[] = {
    CPU_IMPORT(__kmpc_push_num_teams, push_num_teams),
    CPU_IMPORT(__kmpc_push_num_teams_51, push_num_teams_51),
    CPU_IMPORT(__kmpc_fork_teams, fork_teams),
    {0},
};
