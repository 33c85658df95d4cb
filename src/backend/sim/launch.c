// A runner takes one team at a time, which is kindest to the cache. But teams may wait for each
// other, as they can on a GPU that holds them all. So while its teams spin it takes on more.
#include "backend/sim/launch.h"

#include "backend/sim/report.h"
#include "backend/sim/team.h"
#include "base/clock.h"
#include "base/options.h"
#include "base/vector.h"
#include "platform/lock.h"
#include "platform/processors.h"
#include "platform/worker.h"

#include <sched.h>
#include <stdatomic.h>

enum {
  MOST_RUNNERS = 64,
  HELP_AFTER_NANOSECONDS = 500000,
  POLLING_ROUNDS = 64, // after which a team is taken to wait, though it changes
  // What an H100 holds at once.
  MOST_RESIDENT_TEAMS = 132 * 32,
  MOST_RESIDENT_THREADS = 132 * 2048,
  SHUFFLED_TEAMS = 8, // a seed changes the order within runs of so many
};

// The host threads, stacks and idle teams of one launch at a time. It is never freed.
typedef struct SimThreadPool SimThreadPool;

typedef struct {
  SimThreadPool *pool;
  Worker *worker; // not for the first, which is the calling thread
  FiberStack stack;
  VECTOR(Team *) teams; // those that are running come first
  size_t running, polling_rounds;
  uint64_t spinning_since; // 0 if it is not
  bool is_stuck;
} Runner;

struct SimThreadPool {
  SimThreadPool *next_idle;
  Runner runners[MOST_RUNNERS];
  unsigned helpers; // that have been started for this launch
  const SimJob *job;
  size_t stack_size;
  uint64_t began, team_count;
  _Atomic uint64_t next_team;
  atomic_uint resident, not_stuck; // teams; runners
  _Atomic(Error *) failure;
};

static Lock idle_lock = LOCK(SIM_RUNNERS);
static SimThreadPool *idle_pools;

// Some kernel has worked since one that spins last looked. That one may be waiting for it.
static atomic_bool some_kernel_works;

static uint64_t teams_not_started(const SimThreadPool *pool) {
  uint64_t next = pool->next_team;
  return pool->team_count - MIN(next, pool->team_count);
}

static bool claim_team(SimThreadPool *pool, uint64_t *number) {
  unsigned most = MIN(MOST_RESIDENT_TEAMS, MOST_RESIDENT_THREADS / pool->job->team_size);
  if (pool->resident >= most || (*number = pool->next_team++) >= pool->team_count) return false;
  pool->resident++;
  if ((*number | (SHUFFLED_TEAMS - 1)) < pool->team_count)
    *number ^= pool->job->seed % SHUFFLED_TEAMS;
  return true;
}

static Error *take_on_teams(Runner *runner, size_t count) {
  uint64_t number;
  for (; count && claim_team(runner->pool, &number); count--) {
    if (runner->running == runner->teams.count) {
      TRY(VECTOR_RESERVE(&runner->teams, 1));
      Team *team = calloc(1, sizeof *team);
      if (!team) return error_out_of_host_memory();
      VECTOR_PUT(&runner->teams, team);
    }
    TRY(team_begin(runner->teams.items[runner->running++], runner->pool->job, &runner->stack,
                   number));
  }
  return NULL;
}

// Gives each team a turn. `least` is the progress of the one that waits least.
static Error *run_round(Runner *runner, TeamProgress *least) {
  Team **teams = runner->teams.items;
  *least = TEAM_SPINNING;
  for (size_t i = runner->running; i--;) {
    TeamProgress progress;
    Team *team = teams[i];
    TRY(team_advance(team, &runner->stack, &progress));
    *least = MIN(*least, progress);
    if (progress != TEAM_ENDED) continue;
    teams[i] = teams[--runner->running];
    teams[runner->running] = team;
    runner->pool->resident--;
  }
  return NULL;
}

static void stop_spinning(Runner *runner) {
  if (runner->is_stuck) runner->pool->not_stuck++;
  runner->is_stuck = false;
  runner->spinning_since = 0;
}

// A debugger or a busy machine may hold the thread up, so a pause in the spinning does not count.
static Error *keep_spinning(Runner *runner) {
  SimThreadPool *pool = runner->pool;
  struct timespec spent;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
  uint64_t now = (uint64_t)spent.tv_sec * 1000 + (uint64_t)spent.tv_nsec / 1000000 + 1;
  if (some_kernel_works && atomic_exchange(&some_kernel_works, false)) stop_spinning(runner);
  if (!runner->spinning_since) runner->spinning_since = now;
  if (!runner->is_stuck && options.sim_patience &&
      now - runner->spinning_since >= (uint64_t)options.sim_patience * 1000) {
    runner->is_stuck = true;
    pool->not_stuck--;
  }
  if (!pool->not_stuck) return report_endless_wait(runner->teams.items[0], teams_not_started(pool));
  if (now - runner->spinning_since < 2) sched_yield();
  return NULL;
}

static Error *after_round(Runner *runner, TeamProgress progress) {
  if (progress == TEAM_ENDED) runner->polling_rounds = 0;
  if (progress == TEAM_SPINNING ||
      (progress == TEAM_POLLING && ++runner->polling_rounds % POLLING_ROUNDS == 0))
    TRY(take_on_teams(runner, runner->running));
  if (progress == TEAM_SPINNING) return keep_spinning(runner);
  if (!some_kernel_works) some_kernel_works = true;
  stop_spinning(runner);
  return NULL;
}

static void serve(void *argument);

// With a seed there is one runner, so that a run can be repeated exactly.
static void call_for_help(SimThreadPool *pool) {
  if (pool->helpers || pool->job->seed || !teams_not_started(pool) ||
      clock_now() - pool->began < HELP_AFTER_NANOSECONDS)
    return;
  uint64_t wanted = MIN(MIN(processors_count(), MOST_RUNNERS) - 1, teams_not_started(pool));
  pool->began = UINT64_MAX;
  while (pool->helpers < wanted) {
    Runner *helper = &pool->runners[pool->helpers + 1];
    helper->pool = pool;
    pool->not_stuck++;
    Error *error = worker_start(&helper->worker, serve, helper);
    if (error) { // those that there are will do
      error_free(error);
      pool->not_stuck--;
      return;
    }
    pool->helpers++;
  }
}

static Error *run_teams(Runner *runner) {
  SimThreadPool *pool = runner->pool;
  while (!pool->failure && !*pool->job->is_cancelled) {
    if (!runner->running) TRY(take_on_teams(runner, 1));
    if (!runner->running) break;
    TeamProgress progress;
    TRY(run_round(runner, &progress));
    TRY(after_round(runner, progress));
    if (runner == pool->runners && pool->began != UINT64_MAX) call_for_help(pool);
  }
  return NULL;
}

static void keep_one_team(Runner *runner) {
  runner->running = runner->polling_rounds = 0;
  while (runner->teams.count > 1) {
    Team *team = runner->teams.items[--runner->teams.count];
    team_destroy(team);
    free(team);
  }
}

static void serve(void *argument) {
  Runner *runner = argument;
  SimThreadPool *pool = runner->pool;
  Error *error = fiber_stack_enter(&runner->stack, pool->stack_size), *none = NULL;
  if (!error) {
    error = run_teams(runner);
    fiber_stack_leave(&runner->stack);
  }
  if (error && !atomic_compare_exchange_strong(&pool->failure, &none, error)) error_free(error);
  stop_spinning(runner);
  pool->not_stuck--;
  keep_one_team(runner);
}

static Error *run_on(SimThreadPool *pool, const SimJob *job, size_t stack_size) {
  const uint32_t *teams = job->grid.teams;
  pool->job = job;
  pool->stack_size = stack_size;
  pool->began = clock_now();
  pool->team_count = (uint64_t)teams[0] * teams[1] * teams[2];
  pool->next_team = pool->resident = pool->helpers = 0;
  pool->not_stuck = 1;
  pool->failure = NULL;
  pool->runners[0].pool = pool;
  serve(&pool->runners[0]);
  for (unsigned i = 1; i <= pool->helpers; i++) worker_finish(pool->runners[i].worker);
  return pool->failure;
}

static SimThreadPool *take_idle_pool(void) {
  HOLD(&idle_lock);
  SimThreadPool *pool = idle_pools;
  if (pool) idle_pools = pool->next_idle;
  return pool;
}

Error *launch_run(const SimJob *job, size_t stack_size) {
  SimThreadPool *pool = take_idle_pool();
  if (!pool && !(pool = calloc(1, sizeof *pool))) return error_out_of_host_memory();
  Error *error = run_on(pool, job, stack_size);
  HOLD(&idle_lock);
  pool->next_idle = idle_pools;
  idle_pools = pool;
  return error;
}
