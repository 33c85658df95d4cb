#include "omp/host_imports.h"

#include "base/options.h"
#include "omp/libomp.h"

#include <string.h>

// libomp gives a league no more threads than there are cores, and so fewer teams than num_teams
// asks for. A small machine gets this many.
enum { LEAST_LEAGUE_LIMIT = 64 };

typedef struct {
  bool is_set_up; // guarded by the target's load lock
  int number;
  atomic_int teams, team_threads; // nteams-var and teams-thread-limit-var
} DeviceState;

static DeviceState devices[4];
static int league_limit; // 0 if it is the user's

static void raise_league_limit(void) {
  const char *given = getenv("KMP_TEAMS_THREAD_LIMIT");
  if (given && *text_trimmed(given).chars) return;
  league_limit = MAX(omp_get_num_procs(), LEAST_LEAGUE_LIMIT);
  kmp_set_defaults(text_format("KMP_TEAMS_THREAD_LIMIT=%d", league_limit).chars);
}

// libomp would cut a larger league down too, but with a warning.
static void fit_league(int32_t *teams, int32_t *threads) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, raise_league_limit);
  if (!league_limit) return;
  *teams = MIN(*teams, league_limit);
  if (MIN(*threads, omp_get_max_threads()) > league_limit / *teams)
    *threads = league_limit / *teams;
}

static void push_teams(const DeviceState *device, int32_t thread, int32_t teams, int32_t threads) {
  if (teams <= 0) teams = MAX(device->teams, 1);
  if (threads <= 0) threads = device->team_threads;
  // libomp would apply the host's limit, which it takes to be 1 if the setting is empty or 0.
  if (threads <= 0 && omp_get_teams_thread_limit() > 0)
    threads = MAX(omp_get_num_procs() / teams, 1);
  if (teams > 1) fit_league(&teams, &threads);
  __kmpc_push_num_teams(&nowhere, thread, teams, threads);
}

static void set_if_positive(atomic_int *variable, int value) {
  if (value > 0) *variable = value;
}

// Any of libomp's threads may ask, so the answer has to belong to the image: each device has
// functions of its own.
#define ANSWERS(n)                                                                                 \
  static int number_##n(void) { return devices[n].number; }                                        \
  static int teams_##n(void) { return devices[n].teams; }                                          \
  static int threads_##n(void) { return devices[n].team_threads; }                                 \
  static void set_teams_##n(int count) { set_if_positive(&devices[n].teams, count); }              \
  static void set_threads_##n(int count) { set_if_positive(&devices[n].team_threads, count); }     \
  static void push_##n(const Ident *ident, int32_t thread, int32_t teams, int32_t threads) {       \
    push_teams(&devices[n], thread, teams, threads);                                               \
  }
ANSWERS(0)
ANSWERS(1)
ANSWERS(2)
ANSWERS(3)

static int answer_no(void) { return 0; }

typedef void Function(void);
#define FOR_EACH_DEVICE(stem)                                                                      \
  {(Function *)stem##0, (Function *)stem##1, (Function *)stem##2, (Function *)stem##3}
#define FOR_ALL(name)                                                                              \
  {(Function *)(name), (Function *)(name), (Function *)(name), (Function *)(name)}

// The names with an underscore are those of Fortran code that does not use omp_lib.
static const struct {
  const char *name;
  Function *answers[COUNT_OF(devices)];
} imports[] = {
    {"omp_get_device_num", FOR_EACH_DEVICE(number_)},
    {"omp_get_device_num_", FOR_EACH_DEVICE(number_)},
    {"omp_is_initial_device", FOR_ALL(answer_no)},
    {"omp_is_initial_device_", FOR_ALL(answer_no)},
    {"omp_get_max_teams", FOR_EACH_DEVICE(teams_)},
    {"omp_set_num_teams", FOR_EACH_DEVICE(set_teams_)},
    {"omp_get_teams_thread_limit", FOR_EACH_DEVICE(threads_)},
    {"omp_set_teams_thread_limit", FOR_EACH_DEVICE(set_threads_)},
    {"__kmpc_push_num_teams", FOR_EACH_DEVICE(push_)},
    {"omp_init_allocator", FOR_ALL(host_imports_init_allocator)},
};

static DeviceState *state_of(const Target *target) {
  return &devices[(size_t)target->device->index % COUNT_OF(devices)];
}

static void *find_answer(const char *name, const void *present, const void *state) {
  for (size_t i = 0; i < COUNT_OF(imports); i++)
    if (strcmp(name, imports[i].name) == 0)
      return (void *)imports[i].answers[(const DeviceState *)state - devices];
  return NULL;
}

Error *host_imports_redirect(const Target *target, const Program *program) {
  const Device *device = target->device;
  if (device->info.runs_grids) return NULL;
  DeviceState *state = state_of(target);
  if (!state->is_set_up)
    *state = (DeviceState){true, target->number, (int)options.num_teams,
                           (int)options.teams_thread_limit};
  return device->backend->rebind_imports(program->module, find_answer, state);
}

int host_imports_team_count(const Target *target) { return state_of(target)->teams; }

void host_imports_push_teams(const Target *target, int32_t thread, int32_t teams, int32_t threads) {
  push_teams(state_of(target), thread, teams, threads);
}

// omp_default_mem_space was 0 until omp_null_mem_space took that value, and Debian pairs the later
// header with an earlier libomp, which asserts on it.
uintptr_t host_imports_init_allocator(uintptr_t space, int trait_count, const void *traits) {
  enum { DEFAULT_SPACE = 99, OLD_DEFAULT_SPACE = 0 };
  if (space == DEFAULT_SPACE && !omp_get_device_memspace) space = OLD_DEFAULT_SPACE;
  return omp_init_allocator(space, trait_count, traits);
}
