#include "observe/pgo.h"

#include "base/log.h"
#include "base/options.h"
#include "core/program.h"
#include "core/transfer.h"
#include "event/event.h"
#include "image/counters.h"
#include "wire/counters.h"

#include <inttypes.h>
#include <string.h>

enum { DEBUG_PGO_DUMP = 16 };

// From the profile library that clang links into an instrumented program. It appends to the file
// TRIPLE.NAME beside the host's profile, and returns 0 on success.
__attribute__((weak)) int
__llvm_write_custom_profile(const char *triple, const CountedFunction *functions,
                            const CountedFunction *functions_end, const void *counters,
                            const void *counters_end, const char *names, const char *names_end,
                            const uint64_t *version);

static void (*warn_of)(Error *error);

// That function wants these three in one block of memory, in this order.
typedef struct {
  uint64_t *counters;
  CountedFunction *functions;
  char *names;
  size_t counter_count, function_count, names_size;
} RawProfile;

static Error *make_room(const CounterBlocks *blocks, RawProfile *profile) {
  size_t counters = 0, functions = 0, names = 0;
  FOR_EACH (block, blocks) {
    counters += block->size / sizeof(uint64_t);
    functions += block->functions.size / sizeof(CountedFunction);
    names += block->names.size;
  }
  profile->counters =
      calloc(1, counters * sizeof(uint64_t) + functions * sizeof(CountedFunction) + names + 1);
  if (!profile->counters) return error_out_of_host_memory();
  profile->functions = (CountedFunction *)(profile->counters + counters);
  profile->names = (char *)(profile->functions + functions);
  return NULL;
}

static Error *add_functions(const CounterBlock *block, const uint64_t *counters, size_t count,
                            RawProfile *profile) {
  for (size_t i = 0; i < block->functions.size / sizeof(CountedFunction); i++) {
    CountedFunction given, *added = &profile->functions[profile->function_count++];
    memcpy(&given, block->functions.data + i * sizeof given, sizeof given);
    uint64_t offset =
        (uint64_t)given.counter_offset + (uint64_t)block->bias + i * (uint64_t)block->bias_step;
    uint64_t first = offset / sizeof *counters;
    if (!fits_in(first, given.counter_count, count))
      return error_new(ERROR_DAMAGED, "a function's counters lie outside the image's");
    *added = (CountedFunction){given.name_hash, given.shape_hash,
                               (const char *)(counters + first) - (const char *)added,
                               .counter_count = given.counter_count};
  }
  return NULL;
}

static Error *add_block(const Program *program, const CounterBlock *block, RawProfile *profile) {
  uint64_t *counters = profile->counters + profile->counter_count;
  size_t count = block->size / sizeof *counters;
  Place place = {program->device, 0};
  TRY(program_find_global(program, block->anchor, &place.address, NULL));
  place.address += (uintptr_t)block->offset;
  TRY(transfer(place_on_host(counters), place, count * sizeof *counters));
  profile->counter_count += count;
  if (block->names.size)
    memcpy(profile->names + profile->names_size, block->names.data, block->names.size);
  profile->names_size += block->names.size;
  return add_functions(block, counters, count, profile);
}

static void print(const RawProfile *profile, const char *triple, int device) {
  log_line("device %d: counters of %zu functions for %s", device, profile->function_count, triple);
  for (size_t i = 0; i < profile->function_count; i++) {
    const CountedFunction *function = &profile->functions[i];
    const uint64_t *counters =
        (const uint64_t *)((const char *)function + function->counter_offset);
    for (uint32_t k = 0; k < function->counter_count; k++)
      log_line("device %d: function with hash 0x%016" PRIx64 ", counter %u: %" PRIu64, device,
               function->shape_hash, k, counters[k]);
  }
}

static const char *triple_of(const Program *program) {
  const Backend *backend = program->device->backend;
  if (backend == &cuda_backend || backend == &sim_backend) return "nvptx64-nvidia-cuda";
  return backend == &cpu_backend ? image_host_triple() : "amdgcn-amd-amdhsa";
}

static Error *store(const RawProfile *profile, const Image *image, const char *triple) {
  uint64_t version = RAW_PROFILE_VERSION;
  Bytes stated = image_read_symbol(image, RAW_VERSION_SYMBOL);
  if (stated.size == sizeof version) memcpy(&version, stated.data, sizeof version);
  if ((uint32_t)version != RAW_PROFILE_VERSION)
    return error_advise(error_new(ERROR_INVALID, "they have the format %u", (uint32_t)version),
                        "build with clang 22");
  if (!__llvm_write_custom_profile)
    return error_advise(error_new(ERROR_UNAVAILABLE, "the program lacks clang's profile library"),
                        "link the executable with --pgo too");
  if (!__llvm_write_custom_profile(triple, profile->functions,
                                   profile->functions + profile->function_count, profile->counters,
                                   profile->counters + profile->counter_count, profile->names,
                                   profile->names + profile->names_size, &version))
    return NULL;
  return error_advise(error_new(ERROR_UNAVAILABLE, "their file cannot be written"),
                      "set LLVM_PROFILE_FILE to a path in a folder that you may write to");
}

static Error *save(const Program *program, int device, CounterBlocks *blocks, RawProfile *profile) {
  TRY(counters_find(program->image, blocks));
  if (!blocks->count) return NULL;
  TRY(make_room(blocks, profile));
  FOR_EACH (block, blocks) TRY(add_block(program, block, profile));
  const char *triple = triple_of(program);
  if (options.device_debug & DEBUG_PGO_DUMP) print(profile, triple, device);
  return store(profile, program->image, triple);
}

static void receive(const Event *event) {
  CounterBlocks blocks = {0};
  RawProfile profile = {0};
  Error *error = save(event->image.program, event->device, &blocks, &profile);
  if (error) warn_of(error_wrap(error, "the branch counts of device %d are lost", event->device));
  VECTOR_FREE(&blocks);
  free(profile.counters);
}

void pgo_start(void (*warn)(Error *error)) {
  static Subscriber subscriber = {receive};
  warn_of = warn;
  event_subscribe(&subscriber, EVENT_BIT(EVENT_IMAGE_RETIRED));
}
