// A runner takes one team at a time, which is kindest to the cache. But teams may wait for each
// other, as they can on a GPU that holds them all. So while its teams spin it takes on more.
#include "backend/sim/launch.h"

#include "backend/sim/report.h"
#include "base/clock.h"
#include "base/options.h"
#include "base/vector.h"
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

typedef struct {
  SimCrew *crew;
  Worker *worker; // not for the first, which is the calling thread
  FiberStack stack;
  VECTOR(Team *) teams; // those that are running come first
  size_t running, polling_rounds;
  uint64_t spinning_since; // 0 if it is not
  bool is_stuck;
} Runner;

struct SimCrew {
  Runner runners[MOST_RUNNERS];
  unsigned helpers; // that have been started for this launch
  const SimJob *job;
  size_t stack_size;
  uint64_t began, team_count;
  _Atomic uint64_t next_team;
  atomic_uint resident, not_stuck; // teams; runners
  _Atomic(Error *) failure;
};

Error *crew_create(SimCrew **crew) {
  return (*crew = calloc(1, sizeof **crew)) ? NULL : error_out_of_host_memory();
}

static uint64_t teams_not_started(const SimCrew *crew) {
  uint64_t next = crew->next_team;
  return crew->team_count - MIN(next, crew->team_count);
}

static bool claim_team(SimCrew *crew, uint64_t *number) {
  unsigned most = MIN(MOST_RESIDENT_TEAMS, MOST_RESIDENT_THREADS / crew->job->team_size);
  if (crew->resident >= most || (*number = crew->next_team++) >= crew->team_count) return false;
  crew->resident++;
  if ((*number | (SHUFFLED_TEAMS - 1)) < crew->team_count)
    *number ^= crew->job->seed % SHUFFLED_TEAMS;
  return true;
}

static Error *take_on_teams(Runner *runner, size_t count) {
  uint64_t number;
  for (; count && claim_team(runner->crew, &number); count--) {
    if (runner->running == runner->teams.count) {
      TRY(VECTOR_RESERVE(&runner->teams, 1));
      Team *team = calloc(1, sizeof *team);
      if (!team) return error_out_of_host_memory();
      VECTOR_PUT(&runner->teams, team);
    }
    TRY(team_begin(runner->teams.items[runner->running++], runner->crew->job, &runner->stack,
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
    runner->crew->resident--;
  }
  return NULL;
}

static void stop_spinning(Runner *runner) {
  if (runner->is_stuck) runner->crew->not_stuck++;
  runner->is_stuck = false;
  runner->spinning_since = 0;
}

// A debugger or a busy machine may hold the thread up, so a pause in the spinning does not count.
static Error *keep_spinning(Runner *runner) {
  SimCrew *crew = runner->crew;
  struct timespec spent;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
  uint64_t now = (uint64_t)spent.tv_sec * 1000 + (uint64_t)spent.tv_nsec / 1000000 + 1;
  if (!runner->spinning_since) runner->spinning_since = now;
  if (!runner->is_stuck && options.sim_patience &&
      now - runner->spinning_since >= (uint64_t)options.sim_patience * 1000) {
    runner->is_stuck = true;
    crew->not_stuck--;
  }
  if (!crew->not_stuck) return report_endless_wait(runner->teams.items[0], teams_not_started(crew));
  if (now - runner->spinning_since < 2) sched_yield();
  return NULL;
}

static Error *after_round(Runner *runner, TeamProgress progress) {
  if (progress == TEAM_ENDED) runner->polling_rounds = 0;
  if (progress == TEAM_SPINNING ||
      (progress == TEAM_POLLING && ++runner->polling_rounds % POLLING_ROUNDS == 0))
    TRY(take_on_teams(runner, runner->running));
  if (progress == TEAM_SPINNING) return keep_spinning(runner);
  stop_spinning(runner);
  return NULL;
}

static void serve(void *argument);

// With a seed there is one runner, so that a run can be repeated exactly.
static void call_for_help(SimCrew *crew) {
  if (crew->helpers || crew->job->seed || !teams_not_started(crew) ||
      clock_now() - crew->began < HELP_AFTER_NANOSECONDS)
    return;
  cpu_set_t allowed;
  unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
  uint64_t wanted = MIN(MIN(cores, MOST_RUNNERS) - 1, teams_not_started(crew));
  crew->began = UINT64_MAX;
  while (crew->helpers < wanted) {
    Runner *helper = &crew->runners[crew->helpers + 1];
    helper->crew = crew;
    crew->not_stuck++;
    Error *error = worker_start(&helper->worker, serve, helper);
    if (error) { // those that there are will do
      error_free(error);
      crew->not_stuck--;
      return;
    }
    crew->helpers++;
  }
}

static Error *run_teams(Runner *runner) {
  SimCrew *crew = runner->crew;
  while (!crew->failure) {
    if (!runner->running) TRY(take_on_teams(runner, 1));
    if (!runner->running) break;
    TeamProgress progress;
    TRY(run_round(runner, &progress));
    TRY(after_round(runner, progress));
    if (runner == crew->runners && crew->began != UINT64_MAX) call_for_help(crew);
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
  SimCrew *crew = runner->crew;
  Error *error = fiber_stack_enter(&runner->stack, crew->stack_size), *none = NULL;
  if (!error) {
    error = run_teams(runner);
    fiber_stack_leave(&runner->stack);
  }
  if (error && !atomic_compare_exchange_strong(&crew->failure, &none, error)) error_free(error);
  stop_spinning(runner);
  crew->not_stuck--;
  keep_one_team(runner);
}

Error *crew_run(SimCrew *crew, const SimJob *job, size_t stack_size) {
  const uint32_t *teams = job->grid.teams;
  crew->job = job;
  crew->stack_size = stack_size;
  crew->began = clock_now();
  crew->team_count = (uint64_t)teams[0] * teams[1] * teams[2];
  crew->next_team = crew->resident = crew->helpers = 0;
  crew->not_stuck = 1;
  crew->failure = NULL;
  crew->runners[0].crew = crew;
  serve(&crew->runners[0]);
  for (unsigned i = 1; i <= crew->helpers; i++) worker_finish(crew->runners[i].worker);
  return crew->failure;
}
