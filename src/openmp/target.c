#include "openmp/target.h"

#include "base/clock.h"
#include "base/options.h"
#include "base/rank.h"
#include "openmp/requirements.h"
#include "openmp/target_program.h"
#include "platform/linker.h"
#include "runtime/program/loading.h"

static struct {
  Lock lock; // held while devices are looked for
  atomic_uint generation;
  atomic_int count;
  Target *items[MOST_TARGETS];
} targets = {.lock = LOCK(TARGET_LIST)};

static Error *add_target(Device *device) {
  for (int i = 0; i < targets.count; i++)
    if (targets.items[i]->device == device) return NULL;
  if (targets.count == MOST_TARGETS)
    return error_new(ERROR_UNAVAILABLE, "there are more than %d devices", MOST_TARGETS);
  Target *target = malloc(sizeof *target);
  if (!target) return error_out_of_host_memory();
  *target = (Target){.device = device,
                     .number = targets.count,
                     .load_lock = LOCK(TARGET_LOAD),
                     .lock = LOCK(TARGET)};
  Error *error = map_table_create(device->info.is_synchronous, &target->table);
  if (error) {
    free(target);
    return error;
  }
  device_set_number(device, target->number);
  targets.items[targets.count] = target;
  targets.count++;
  return NULL;
}

// Back ends are asked in order, GPUs first, so a rank gets a GPU if it can use one.
static Error *add_targets(Device *const *usable, size_t count) {
  if (options.device_per_rank && count) {
    size_t chosen = (size_t)MAX(rank_on_machine(), 0) % count;
    return targets.count ? NULL : add_target(usable[chosen]);
  }
  for (size_t i = 0; i < count; i++) TRY(add_target(usable[i]));
  return NULL;
}

static const Image *first_image_for(const Binary *binary, const Backend *backend) {
  FOR_EACH (image, &binary->images) {
    if (backend_for_image(image) == backend) return image;
  }
  return NULL;
}

// *refusal keeps the first reason why some image cannot run on some device. Running out of memory
// meanwhile is an error instead, since asking again would find more devices than were announced.
static void note_refusal(Error **refusal, const Image *image, Error *error) {
  error = error_wrap(error, "the program's image for %s cannot run here", image->arch);
  *refusal = error_first(*refusal, error);
}

static Error *add_targets_for(const Binary *binary, const Backend *backend, Error **refusal) {
  const Image *first = first_image_for(binary, backend), *image;
  if (!first) return NULL;
  DeviceList devices = {0};
  note_refusal(refusal, first, devices_of_backend(backend, &devices));
  Device *usable[MOST_TARGETS];
  size_t count = 0;
  for (size_t i = 0; i < MIN(devices.count, MOST_TARGETS); i++) {
    Device *device = &devices.items[i];
    Error *error = program_choose_image(device, binary->images.items, binary->images.count, &image);
    if (!error) error = requirements_check_device(device);
    if (!error) usable[count++] = device;
    note_refusal(refusal, first, error);
  }
  return add_targets(usable, count);
}

static Error *discover(const Binaries *binaries, Error **refusal) {
  for (size_t i = 0; i < backend_count; i++)
    FOR_EACH (binary, binaries) TRY(add_targets_for(*binary, backends[i], refusal));
  FOR_EACH (binary, binaries) *refusal = error_first(*refusal, error_copy((*binary)->damage));
  return NULL;
}

static Error *refresh(Error **refusal) {
  unsigned generation = registry_generation();
  Binaries binaries = {0};
  TRY(registry_list(&binaries));
  FOR_EACH (binary, &binaries)
    FOR_EACH (image, &(*binary)->images) backend_open_libraries(backend_for_image(image));
  HOLD(&targets.lock);
  Error *error = discover(&binaries, refusal);
  registry_release_list(&binaries);
  if (!error) targets.generation = generation;
  return error;
}

Error *target_count(int *count) {
  Error *refusal = NULL;
  if (UNLIKELY(targets.generation != registry_generation())) TRY(refresh(&refusal));
  error_free(refusal);
  *count = targets.count;
  return NULL;
}

int target_count_so_far(void) { return targets.count; }
Target *target_numbered(int number) { return targets.items[number]; }

Error *target_explain_absence(void) {
  Error *refusal = NULL;
  Error *error = refresh(&refusal);
  TRY(error_first(error, refusal));
  return error_advise(error_new(ERROR_UNAVAILABLE, "the program has no device code"),
                      "compile and link it with `ferry cc`");
}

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
    if (target->device->info.host_addressable)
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
  const Loading loading = lock_and_load(target);
  Error *error = conclude_loading(target, loading.error);
  if (!error) target->generation = loading.generation;
  lock_release(&target->load_lock);
  return error;
}

Text target_name(const Target *target) {
  return text_format("device %d (%s)", target->number, target->device->info.name);
}

Error *target_blame(const Target *target, Error *error) {
  return error ? error_wrap(error, "%s", target_name(target).chars) : NULL;
}
