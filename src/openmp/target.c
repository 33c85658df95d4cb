#include "openmp/target.h"

#include "base/options.h"
#include "base/rank.h"
#include "openmp/requirements.h"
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
  Error *error = map_table_create(device->info.runs_on_host, &target->table);
  if (error) {
    free(target);
    return error;
  }
  if (device_has_watched_bounds(device)) map_table_guard_entries(target->table);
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

Text target_name(const Target *target) {
  return text_format("device %d (%s)", target->number, target->device->info.name);
}

Error *target_blame(const Target *target, Error *error) {
  return error ? error_wrap(error, "%s", target_name(target).chars) : NULL;
}
