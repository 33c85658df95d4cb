#include "omp/host_kernel.h"

#include "base/worker.h"
#include "omp/host_imports.h"
#include "omp/host_runtime.h"
#include "omp/tasks.h"

// The control variables that a task has, and that a routine can set.
typedef struct {
  int threads, is_dynamic, active_levels, default_device;
  int schedule, chunk;
  uintptr_t allocator;
} Controls;

static Controls initial_controls;

static Controls read_controls(void) {
  Controls now = {omp_get_max_threads(), omp_get_dynamic(), omp_get_max_active_levels(),
                  omp_get_default_device(), .allocator = omp_get_default_allocator()};
  omp_get_schedule(&now.schedule, &now.chunk);
  return now;
}

// Only what differs: setting the number of threads can make libomp dismiss some.
static void change_controls(const Controls *from, const Controls *to) {
  if (from->threads != to->threads) omp_set_num_threads(to->threads);
  if (from->is_dynamic != to->is_dynamic) omp_set_dynamic(to->is_dynamic);
  if (from->active_levels != to->active_levels) omp_set_max_active_levels(to->active_levels);
  if (from->default_device != to->default_device) omp_set_default_device(to->default_device);
  if (from->allocator != to->allocator) omp_set_default_allocator(to->allocator);
  if (from->schedule != to->schedule || from->chunk != to->chunk)
    omp_set_schedule(to->schedule, to->chunk);
}

static int32_t do_nothing(int32_t thread, HostTask *task) { return 0; }

static void get_ready(void *unused) {
  initial_controls = read_controls();
  // libomp fails if its helpers for nowait start while another thread starts a team.
  if (host_runtime_expects_nowait()) task_defer(do_nothing, "", 1, (Dependences){0});
}

// libomp tells what the environment set only to a thread that has changed nothing. That thread has
// to stay: when any initial thread ends, libomp stops the helpers that run nowait tasks.
static void get_ready_as_newcomer(void) {
  static Worker *newcomer;
  Error *error = worker_start(&newcomer, get_ready, NULL);
  if (error)
    get_ready(NULL);
  else
    worker_finish(newcomer);
  error_free(error);
}

static void run_team(const int32_t *thread, const int32_t *zero, const KernelCall *team) {
  team->run(team->argument);
}

// A thread limit can be set but never taken back, so it gets a task to go away with.
static void run_with_thread_limit(int32_t thread, uint32_t limit, const KernelCall *team) {
  HostTask *task = __kmpc_omp_task_alloc(&nowhere, thread, TASK_TIED, sizeof *task, 0, do_nothing);
  __kmpc_omp_task_begin_if0(&nowhere, thread, task);
  __kmpc_set_thread_limit(&nowhere, thread, (int32_t)limit);
  team->run(team->argument);
  __kmpc_omp_task_complete_if0(&nowhere, thread, task);
}

// With no clause, one team has all the threads if the kernel starts with a parallel region.
// Otherwise only more teams can put the cores to work.
static uint32_t teams_for_flang(const HostKernel *host) {
  const LaunchRequest *request = host->request;
  if (request->teams[0] || host_imports_team_count(host->target)) return request->teams[0];
  if (!(host->kernel->environment.mode & MODE_GENERIC)) return 1;
  uint64_t threads = (uint64_t)initial_controls.threads;
  return (uint32_t)(request->trip_count ? MIN(threads, request->trip_count) : threads);
}

// clang's kernels start their own teams, and have no environment. flang's are one team's code.
static void run_teams(const HostKernel *host, const KernelCall *team) {
  int32_t thread = __kmpc_global_thread_num(&nowhere);
  bool starts_its_teams = host->kernel->environment.mode == MODE_BARE;
  uint32_t teams = starts_its_teams ? host->request->teams[0] : teams_for_flang(host);
  uint32_t threads = host->request->threads[0];
  // Also for a teams construct with no clause: libomp would use what this thread asked for last.
  if (!teams || (teams > 1 && !starts_its_teams))
    host_imports_push_teams(host->target, thread, (int32_t)teams, (int32_t)threads);

  if (teams == 1 && threads && __kmpc_set_thread_limit)
    run_with_thread_limit(thread, threads, team);
  else if (teams == 1 || starts_its_teams)
    team->run(team->argument);
  else
    __kmpc_fork_teams(&nowhere, 1, (void (*)(void))run_team, team);
}

static void enclose(const void *context, const KernelCall *team) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  const Controls outer = read_controls();
  pthread_once(&once, get_ready_as_newcomer);
  change_controls(&outer, &initial_controls);
  run_teams(context, team);
  const Controls left = read_controls();
  change_controls(&left, &outer);
}

void host_kernel_prepare(HostKernel *kernel, Launch *launch) {
  // libomp sees an initial thread only outside its own teams.
  launch->needs_own_thread = omp_get_level() > 0;
  launch->enclose = enclose;
  launch->enclose_context = kernel;
}
