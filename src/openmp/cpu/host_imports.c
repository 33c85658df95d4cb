#include "openmp/cpu/host_imports.h"

#include "base/options.h"
#include "openmp/cpu/fibers.h"
#include "openmp/cpu/league.h"
#include "openmp/cpu/loops.h"
#include "openmp/cpu/parallel.h"
#include "openmp/cpu/reductions.h"
#include "wire/team_memory.h"

#include <string.h>

typedef struct {
  bool is_set_up; // guarded by the target's load lock
  int number;
  atomic_int teams, team_threads; // nteams-var and teams-thread-limit-var
  atomic_bool has_team_memory;
} DeviceState;

static DeviceState devices[4];
static const CpuSubstitute *substitutes[COUNT_OF(devices)];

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
  static void set_threads_##n(int count) { set_if_positive(&devices[n].team_threads, count); }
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
    {"omp_init_allocator", FOR_ALL(host_imports_init_allocator)},
};

static DeviceState *state_of(const Target *target) {
  return &devices[(size_t)target->device->index % COUNT_OF(devices)];
}

void host_imports_set_substitute(const Target *target, const CpuSubstitute *substitute) {
  substitutes[state_of(target) - devices] = substitute;
}

const CpuSubstitute *host_imports_substitute(const Target *target) {
  return substitutes[state_of(target) - devices];
}

static void *find_in(const CpuImport *const *lists, const char *name) {
  for (; *lists; lists++)
    for (const CpuImport *import = *lists; import->name; import++)
      if (strcmp(name, import->name) == 0) return (void *)import->function;
  return NULL;
}

static void *find_answer(const char *name, const void *present, const void *state) {
  static const CpuImport *const for_teams[] = {cpu_team_imports,
                                               cpu_league_imports,
                                               cpu_parallel_imports,
                                               cpu_loop_imports,
                                               cpu_fiber_imports,
                                               cpu_reduction_imports,
                                               NULL};
  ptrdiff_t device = (const DeviceState *)state - devices;
  for (size_t i = 0; i < COUNT_OF(imports); i++)
    if (strcmp(name, imports[i].name) == 0) return (void *)imports[i].answers[device];
  return find_in(substitutes[device] ? substitutes[device]->imports : for_teams, name);
}

Error *host_imports_redirect(const Target *target, const Program *program) {
  if (target->device->info.runs_grids) return NULL;
  DeviceState *state = state_of(target);
  if (!state->is_set_up)
    *state = (DeviceState){true, target->number, (int)options.num_teams,
                           (int)options.teams_thread_limit};
  if (image_find_symbol(program->image, TEAM_MEMORY_SYMBOL)) state->has_team_memory = true;
  return program_rebind_imports(program, find_answer, state);
}

bool host_imports_has_team_memory(const Target *target) {
  return state_of(target)->has_team_memory;
}

int host_imports_team_count(const Target *target) { return state_of(target)->teams; }

int host_imports_team_thread_limit(const Target *target) { return state_of(target)->team_threads; }

// omp_default_mem_space was 0 until omp_null_mem_space took that value, and Debian pairs the later
// header with an earlier libomp, which asserts on it.
uintptr_t host_imports_init_allocator(uintptr_t space, int trait_count, const void *traits) {
  enum { DEFAULT_SPACE = 99, OLD_DEFAULT_SPACE = 0 };
  if (space == DEFAULT_SPACE && !omp_get_device_memspace) space = OLD_DEFAULT_SPACE;
  return omp_init_allocator(space, trait_count, traits);
}
