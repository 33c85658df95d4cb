#include "omp/target.h"

#include "base/clock.h"
#include "base/options.h"
#include "base/rank.h"
#include "event/event.h"
#include "omp/fork.h"
#include "omp/module.h"
#include "omp/requirements.h"

static struct {
  pthread_mutex_t lock; // held while devices are looked for
  atomic_uint generation;
  atomic_int count;
  Target *items[MOST_TARGETS];
} targets = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Error *add_target(Device *device) {
  for (int i = 0; i < targets.count; i++)
    if (targets.items[i]->device == device) return NULL;
  if (targets.count == MOST_TARGETS)
    return error_new(ERROR_UNAVAILABLE, "there are more than %d devices", MOST_TARGETS);
  Target *target = malloc(sizeof *target);
  if (!target) return error_out_of_host_memory();
  *target = (Target){.device = device,
                     .number = targets.count,
                     .load_lock = PTHREAD_MUTEX_INITIALIZER,
                     .lock = LOCK_INITIALIZER};
  Error *error = map_table_create(&target->table);
  if (error) {
    free(target);
    return error;
  }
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
  fork_guard_targets();
  HOLD(&targets.lock);
  unsigned generation = registry_generation();
  Binaries binaries = {0};
  TRY(registry_list(&binaries));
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

static Error *add_unless_known(const DeviceList *devices) {
  Device *all[MOST_TARGETS];
  size_t count = MIN(devices->count, MOST_TARGETS), known = (size_t)targets.count;
  for (size_t i = 0; i < count; i++) all[i] = &devices->items[i];
  TRY(add_targets(all, count));
  while (known < (size_t)targets.count) targets.items[known++]->needs_no_image = true;
  return NULL;
}

Error *target_add_all(void) {
  int count;
  TRY(target_count(&count));
  HOLD(&targets.lock);
  for (size_t i = 0; i < backend_count; i++) {
    if (backends[i] == &sim_backend || backends[i] == &sim64_backend) continue;
    DeviceList devices = {0};
    error_free(devices_of_backend(backends[i], &devices));
    TRY(add_unless_known(&devices));
  }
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

// A device on which nothing loads counts as absent, so that data and kernels fall back together.
static Error *start(Target *target) {
  uint64_t began = clock_now();
  TRY(error_wrap(device_open(target->device), "it cannot be opened"));
  EMIT(EVENT_DEVICE_OPENED, target->number,
       .opened = {target->device->info.name, target->device->info.arch}, .began = began,
       .ended = clock_now());
  TRY(modules_update(target));
  return target->needs_no_image ? NULL : modules_explain_if_none_loaded(target);
}

Error *target_prepare(Target *target) {
  unsigned generation = registry_generation();
  if (target->generation == generation) return NULL;
  TRY(requirements_check_agreement());
  HOLD(&target->load_lock);
  if (!target->is_open && !target->failure) {
    target->failure = error_reclassify(start(target), ERROR_UNAVAILABLE);
    target->is_open = !target->failure;
  }
  TRY(error_copy(target->failure));
  TRY(error_reclassify(modules_update(target), ERROR_DEVICE));
  target->generation = generation;
  return NULL;
}

Text target_name(const Target *target) {
  return text_format("device %d (%s)", target->number, target->device->info.name);
}

Error *target_blame(const Target *target, Error *error) {
  return error ? error_wrap(error, "%s", target_name(target).chars) : NULL;
}

pthread_mutex_t *target_list_lock(void) { return &targets.lock; }
