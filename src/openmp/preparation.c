#include "openmp/preparation.h"

#include "base/clock.h"
#include "openmp/requirements.h"
#include "openmp/target_program.h"
#include "platform/linker.h"

static Error *open_once(Target *target) {
  HOLD(&target->load_lock);
  if (target->is_open || target->failure) return error_copy(target->failure);
  uint64_t began = clock_now();
  Error *error = error_wrap(device_open(target->device), "it cannot be opened");
  TRY(error_copy(target->failure = error_reclassify(error, ERROR_UNAVAILABLE)));
  target->is_open = true;
  device_announce(target->device, API_OPENMP, began);
  return NULL;
}

typedef struct {
  Target *target;
  unsigned generation;
  bool has_lock;
  Error *error;
} Loading;

// It does not wait for the lock, whose holder may be in an observer that needs the dynamic linker.
// A library that begins to go from here on waits for the lock, in target_programs_finalize.
static void try_to_load(void *argument) {
  Loading *loading = argument;
  Lock *lock = &loading->target->load_lock;
  if (!lock_try(lock)) return;
  loading->has_lock = registry_is_at(loading->generation);
  if (loading->has_lock)
    loading->error = target_programs_load(loading->target);
  else
    lock_release(lock);
}

// Returns with the load lock. The images of a device on the host are libraries, so the dynamic
// linker's lock comes first there.
static Loading lock_and_load(Target *target) {
  for (;;) {
    Loading loading = {target, registry_generation()};
    if (target->device->info.runs_on_host)
      linker_hold(try_to_load, &loading);
    else
      try_to_load(&loading);
    if (loading.has_lock) return loading;
    HOLD(&target->load_lock); // only to wait for it
  }
}

// A device on which nothing loads counts as absent, so that data and kernels fall back together.
static Error *conclude_loading(Target *target, Error *error) {
  error = error_first(error, target_programs_set_up(target));
  if (target->was_usable) return error_reclassify(error, ERROR_DEVICE);
  if (!error) error = target_programs_explain_if_none_loaded(target);
  target->failure = error_first(target->failure, error_reclassify(error, ERROR_UNAVAILABLE));
  target->was_usable = !target->failure;
  return error_copy(target->failure);
}

Error *target_prepare(Target *target) {
  if (target->generation == registry_generation()) return NULL;
  TRY(requirements_check_agreement());
  TRY(open_once(target));
  if (registry_requirements() & REQUIRES_UNIFIED_MEMORY) device_share_host_memory(target->device);
  const Loading loading = lock_and_load(target);
  Error *error = conclude_loading(target, loading.error);
  if (!error) target->generation = loading.generation;
  lock_release(&target->load_lock);
  return error;
}
