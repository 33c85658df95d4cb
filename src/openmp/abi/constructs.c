// The calls that compilers emit for target and data constructs.
#include "base/export.h"
#include "openmp/abi/arguments.h"
#include "openmp/abi/policy.h"
#include "openmp/abi/queueing.h"
#include "openmp/nowait.h"
#include "openmp/queueing/chain.h"
#include "openmp/queueing/run.h"
#include "wire/launch_version.h"

// See wire/launch_version.h.
typedef struct {
  uint32_t version, count;
  void **bases, **begins;
  const int64_t *sizes, *types;
  const char *const *names;
  void *const *mappers;
  uint64_t trip_count;
  uint64_t flags;
  uint32_t teams[3], threads[3];
  uint32_t shared_size;
} KernelArguments;
_Static_assert(offsetof(KernelArguments, flags) == 64 && sizeof(KernelArguments) == 104,
               "the compiler's layout");

enum { FLAG_NOWAIT = 1, NO_TEAMS_CONSTRUCT = -1 };
enum { RAN_ON_DEVICE = 0, RUN_ON_HOST = -1 };

// Outside a chain, a nowait construct is no part of a run.
static Construct *begin(Target *target, ConstructKind kind, const char *site, bool is_nowait,
                        bool may_queue, const Arguments *arguments) {
  bool stands_alone = is_nowait && !chain_is_running();
  if (stands_alone) policy_require(run_wait());
  Construct *construct = NULL;
  policy_require(run_begin(target, kind, site, is_nowait, &construct));
  construct->may_hold = !stands_alone && run_is_allowed();
  construct->may_end_early = may_queue && !stands_alone;
  Error *error = arguments_decode(arguments, &construct->plan);
  if (error) policy_abort(construct_blame(error, kind, site, NULL, target));
  return construct;
}

static void end(Construct *construct) {
  bool is_queued;
  policy_require(run_extend(construct, &is_queued));
  if (is_queued) return;
  bool may_detach = construct->is_nowait && !chain_goes_on();
  policy_require(may_detach ? nowait_finish(construct) : construct_finish(construct));
}

static bool takes_environment_first(const KernelArguments *given, const TargetKernel *kernel) {
  if (given->version != VERSION_NO_ENVIRONMENT) return given->version == VERSION_ENVIRONMENT_FIRST;
  return kernel->release && kernel->release->understates_launch_version;
}

static LaunchRequest read_request(const KernelArguments *given, const TargetKernel *kernel,
                                  int32_t teams, int32_t threads) {
  LaunchRequest request = {
      .teams = {teams <= NO_TEAMS_CONSTRUCT ? 1 : (uint32_t)teams},
      .threads = {threads < 0 ? 0 : (uint32_t)threads},
      .trip_count = given->trip_count,
      .takes_launch_environment = takes_environment_first(given, kernel),
      .takes_one_array = given->version == VERSION_ENVIRONMENT_LAST,
  };
  if (given->version == VERSION_SHORT) return request;
  for (int d = 1; d < 3; d++) {
    request.teams[d] = given->teams[d];
    request.threads[d] = given->threads[d];
  }
  request.shared_size = given->shared_size;
  return request;
}

// The passes leave no launch of the last version, so its GPU code has LLVM's device runtime. That
// one's launch environment has another layout.
static Error *check_version(const KernelArguments *given, const Device *device) {
  if (given->version >= VERSION_SHORT && given->version <= VERSION_ENVIRONMENT_FIRST) return NULL;
  if (given->version != VERSION_ENVIRONMENT_LAST)
    return error_advise(
        error_new(ERROR_INVALID, "its arguments have the unknown version %u", given->version),
        "rebuild with a compiler that `ferry info` lists");
  if (!device->info.runs_grids) return NULL;
  return error_advise(
      error_new(ERROR_INVALID,
                "Ferry cannot run GPU code that was linked with this release's own device runtime"),
      "rebuild the program with `ferry cc`");
}

// RUN_ON_HOST leaves the region to the caller's host version.
static int run_kernel(const Ident *ident, int64_t device, int32_t teams, int32_t threads,
                      const void *key, const KernelArguments *given, bool is_nowait) {
  const char *site = site_of(ident);
  bool may_queue = queueing_take_leave();
  Target *target;
  TargetKernel *kernel = policy_kernel(device, key, site, &target);
  if (!kernel) {
    policy_require(run_wait());
    EMIT(EVENT_RAN_ON_HOST, EVENT_HOST, site);
    return RUN_ON_HOST;
  }
  Error *error = check_version(given, target->device);
  if (error) policy_abort(construct_blame(error, CONSTRUCT_TARGET, site, kernel, target));

  is_nowait |= given->version != VERSION_SHORT && (given->flags & FLAG_NOWAIT);
  const Arguments arguments = {(int32_t)given->count, given->bases,         given->begins,
                               given->sizes,          given->types,         given->names,
                               given->mappers,        kernel->lastprivates, is_nowait};
  const LaunchRequest request = read_request(given, kernel, teams, threads);
  Construct *construct = begin(target, CONSTRUCT_TARGET, site, is_nowait, may_queue, &arguments);
  policy_require(construct_submit_kernel(construct, kernel, &request));
  end(construct);
  return RAN_ON_DEVICE;
}

EXPORT int __tgt_target_kernel(const Ident *ident, int64_t device, int32_t teams, int32_t threads,
                               const void *key, const KernelArguments *arguments) {
  EVENT_NOTE_CALLER();
  return run_kernel(ident, device, teams, threads, key, arguments, false);
}

// clang 15's. The nowait forms may be passed dependences too, but their task has met those already.
EXPORT int __tgt_target_kernel_nowait(const Ident *ident, int64_t device, int32_t teams,
                                      int32_t threads, const void *key,
                                      const KernelArguments *arguments) {
  EVENT_NOTE_CALLER();
  return run_kernel(ident, device, teams, threads, key, arguments, true);
}

static void run_data(const Ident *ident, int64_t device, ConstructKind kind, bool is_nowait,
                     const Arguments *arguments) {
  bool may_queue = queueing_take_leave();
  Target *target = policy_target_for_data(device, kind, site_of(ident));
  if (!target) policy_require(run_wait());
  Construct *construct =
      target ? begin(target, kind, site_of(ident), is_nowait, may_queue, arguments) : NULL;
  if (kind == CONSTRUCT_UPDATE) arguments_release(arguments);
  if (!construct) return;
  policy_require(construct_submit_data(construct));
  policy_require(arguments_return_results(arguments, &construct->plan));
  end(construct);
}

#define DATA_CONSTRUCT(symbol, kind, is_nowait)                                                    \
  EXPORT void symbol(const Ident *ident, int64_t device, int32_t count, void **bases,              \
                     void **begins, const int64_t *sizes, const int64_t *types,                    \
                     const char *const *names, void *const *mappers) {                             \
    EVENT_NOTE_CALLER();                                                                           \
    run_data(ident, device, kind, is_nowait,                                                       \
             &(Arguments){count, bases, begins, sizes, types, names, mappers});                    \
  }

DATA_CONSTRUCT(__tgt_target_data_begin_mapper, CONSTRUCT_ENTER_DATA, false)
DATA_CONSTRUCT(__tgt_target_data_begin_nowait_mapper, CONSTRUCT_ENTER_DATA, true)
DATA_CONSTRUCT(__tgt_target_data_end_mapper, CONSTRUCT_EXIT_DATA, false)
DATA_CONSTRUCT(__tgt_target_data_end_nowait_mapper, CONSTRUCT_EXIT_DATA, true)
DATA_CONSTRUCT(__tgt_target_data_update_mapper, CONSTRUCT_UPDATE, false)
DATA_CONSTRUCT(__tgt_target_data_update_nowait_mapper, CONSTRUCT_UPDATE, true)

// libomp calls this in place of a task's body for as long as the task's handle is set.
EXPORT void __tgt_target_nowait_query(void **handle) { policy_require(nowait_poll(handle)); }
