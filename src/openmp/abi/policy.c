#include "openmp/abi/policy.h"

#include "base/log.h"
#include "openmp/abi/crash.h"
#include "openmp/abi/host_versions.h"
#include "openmp/abi/warnings.h"
#include "openmp/libomp/host_runtime.h"
#include "openmp/preparation.h"
#include "openmp/queueing/run.h"
#include "openmp/variables.h"
#include "runtime/host_call/kernel_exit.h"
#include "runtime/stream/default_queue.h"
#include "wire/device_number.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

// A fault on the GPU reaches every thread that uses it. One of them tells.
_Noreturn void policy_abort(Error *error) {
  kernel_exit_honour();
  fflush(stdout); // which may hold the last words of a kernel that has failed
  static atomic_flag is_aborting = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&is_aborting))
    sleep(1);
  else
    log_error("error", error, NULL);
  abort();
}

void policy_warn(Error *error) {
  warnings_print(warnings_note(error), error, NULL);
  error_free(error);
}

bool policy_succeeded(Error *error, const char *routine) {
  if (!error) return true;
  error = error_wrap(error, "%s", routine);
  if (error_kind(error) == ERROR_DEVICE) policy_abort(error);
  policy_warn(error);
  return false;
}

static bool is_mandatory(void) { return host_runtime_policy() == OFFLOAD_MANDATORY; }

static int count_devices(void) {
  int count = 0;
  policy_require(error_wrap(target_count(&count), "looking for devices"));
  return count;
}

int policy_device_count(void) {
  return host_runtime_policy() == OFFLOAD_DISABLED ? 0 : count_devices();
}

static Error *invalid_device(void) {
  return error_advise(error_new(ERROR_INVALID, "the device is omp_invalid_device"),
                      "check where the number came from, or omp_set_default_device");
}

void policy_refuse_invalid_device(int number, const char *routine) {
  if (number == INVALID_DEVICE) policy_abort(error_wrap(invalid_device(), "%s", routine));
}

int64_t policy_device_of_clause(int64_t clause) {
  if (clause == CLAUSE_INITIAL_DEVICE) return INITIAL_DEVICE;
  return clause == CLAUSE_ABSENT ? omp_get_default_device() : clause;
}

static Error *no_such_device(int64_t number, int count) {
  return error_advise(error_new(ERROR_UNAVAILABLE, "there is no device %" PRId64, number),
                      "use a number below omp_get_num_devices(), which is %d, or that one for the "
                      "host; check OMP_DEFAULT_DEVICE too",
                      count);
}

static Error *prepare(Target *target) {
  kernel_exit_honour();
  TRY(target_prepare(target));
  crash_watch();
  if (UNLIKELY(target->device->default_queue)) default_queue_settle(target->device);
  return NULL;
}

typedef struct {
  ConstructKind kind;
  const char *site;
  const void *key; // of a target construct
} Asker;

static bool lacks_host_version(const Asker *asker) {
  return asker->key && host_versions_are_missing(asker->key);
}

static _Noreturn void abort_for_lack_of_host_version(Error *error, const Asker *asker,
                                                     const Target *target) {
  error = error_wrap(error, "-fopenmp-offload-mandatory left it no host version");
  policy_abort(construct_blame(error, asker->kind, asker->site, NULL, target));
}

// Only an absent device leaves the host free to run the region: nothing has been mapped there.
static void fall_back(Error *error, const Asker *asker, const TargetKernel *kernel,
                      const Target *target) {
  EMIT(EVENT_REFUSED, target ? target->number : EVENT_HOST, asker->site,
       .reason = error_cause(error));
  bool may_go_on = error_kind(error) == ERROR_UNAVAILABLE && !is_mandatory();
  if (may_go_on && lacks_host_version(asker)) abort_for_lack_of_host_version(error, asker, target);
  Mention mention = may_go_on ? warnings_note(error) : MENTION_FIRST;
  if (mention) error = construct_blame(error, asker->kind, asker->site, kernel, target);
  if (!may_go_on) policy_abort(error);
  warnings_print(mention, error, "The host runs it instead.");
  error_free(error);
}

// The explanation is costly to make, and a program that falls back comes here for each construct.
static Target *do_without_devices(const Asker *asker) {
  static atomic_uint explained_generation;
  unsigned generation = registry_generation();
  if (atomic_exchange(&explained_generation, generation) != generation || is_mandatory() ||
      lacks_host_version(asker))
    fall_back(error_reclassify(target_explain_absence(), ERROR_UNAVAILABLE), asker, NULL, NULL);
  return NULL;
}

static Target *choose_host(const Asker *asker, const char *reason) {
  if (!lacks_host_version(asker)) return NULL;
  Error *error = error_new(ERROR_UNAVAILABLE, "%s", reason);
  abort_for_lack_of_host_version(
      error_advise(error, "run it on a device, or build without that option"), asker, NULL);
}

static Target *choose_target(int64_t clause, const Asker *asker) {
  OffloadPolicy policy = host_runtime_policy();
  int64_t number = policy_device_of_clause(clause);
  if (number == INVALID_DEVICE) fall_back(invalid_device(), asker, NULL, NULL);
  if (policy == OFFLOAD_DISABLED)
    return choose_host(asker, "OMP_TARGET_OFFLOAD disables offloading");
  if (number == INITIAL_DEVICE) return choose_host(asker, "its device is the host");
  int count = count_devices();
  if (!count) return do_without_devices(asker);
  if (number == count) return choose_host(asker, "its device is the host");
  Target *target = number >= 0 && number < count ? target_numbered((int)number) : NULL;
  Error *error = target ? prepare(target) : no_such_device(number, count);
  if (!error) return target;
  fall_back(error, asker, NULL, target);
  return NULL;
}

Target *policy_target_for_data(int64_t number, ConstructKind kind, const char *site) {
  return choose_target(number, &(Asker){kind, site});
}

// The host works on its own copies of mapped data and of variables. So it may run a region for a
// device only while those are the same as the device's. `lack` says why the device cannot.
static Error *hand_over_to_host(Target *target, Error *lack) {
  if (error_kind(lack) != ERROR_UNAVAILABLE || is_mandatory()) return lack;
  if (map_holds_data(target->table)) return error_reclassify(lack, ERROR_INVALID);
  Text changed;
  policy_require(variables_find_difference(target, &changed));
  if (*changed.chars)
    return error_wrap(error_reclassify(lack, ERROR_INVALID),
                      "the host cannot run it, since %s has another value on the device",
                      changed.chars);
  target->has_fallen_back = true;
  return lack;
}

static Error *take_back(Target *target) {
  Text changed;
  policy_require(run_wait());
  TRY(variables_find_difference(target, &changed));
  target->has_fallen_back = false;
  if (!*changed.chars) return NULL;
  return error_advise(error_new(ERROR_INVALID,
                                "%s has another value on the host, which ran an earlier region "
                                "in place of the device",
                                changed.chars),
                      "build all parts of the program with one compiler and the same --for");
}

// To load a kernel a driver may wait for the whole device, and keep other threads out meanwhile.
// Queued work may be waiting for those.
static Error *find_kernel(Target *target, const void *key, TargetKernel **kernel) {
  *kernel = target_programs_look_up(target, key);
  if (*kernel && (*kernel)->is_resolved) return NULL;
  policy_require(run_wait());
  return target_programs_find_kernel(target, key, kernel);
}

TargetKernel *policy_kernel(int64_t number, const void *key, const char *site, Target **target) {
  const Asker asker = {CONSTRUCT_TARGET, site, key};
  if (!(*target = choose_target(number, &asker))) return NULL;
  TargetKernel *kernel;
  Error *error = find_kernel(*target, key, &kernel);
  if (error) {
    fall_back(hand_over_to_host(*target, error), &asker, kernel, *target);
    return NULL;
  }
  if (UNLIKELY((*target)->has_fallen_back))
    policy_require(construct_blame(take_back(*target), CONSTRUCT_TARGET, site, kernel, *target));
  return kernel;
}

bool policy_target_for_routine(int number, const char *routine, bool has_work, Target **target) {
  policy_refuse_invalid_device(number, routine);
  if (!has_work) return false;
  int count = policy_device_count();
  *target = NULL;
  if (number == count || number == INITIAL_DEVICE) return true;
  Error *error;
  if (number < 0 || number > count) {
    error = no_such_device(number, count);
  } else {
    *target = target_numbered(number);
    if (!(error = prepare(*target))) return true;
    error = target_blame(*target, error);
  }
  if (is_mandatory()) policy_abort(error_wrap(error, "%s", routine));
  return policy_succeeded(error, routine);
}
