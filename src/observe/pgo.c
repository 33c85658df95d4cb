#include "observe/pgo.h"

#include "base/log.h"
#include "base/options.h"
#include "event/event.h"
#include "image/counters.h"
#include "runtime/program/program.h"
#include "runtime/stream/transfer.h"
#include "wire/counters.h"

#include <inttypes.h>
#include <string.h>

enum { DEBUG_PGO_DUMP = 16 };

// From the profile library that clang links into an instrumented program. It replaces the file
// TRIPLE.NAME beside the host's profile, and returns 0 on success.
__attribute__((weak)) int
__llvm_write_custom_profile(const char *triple, const CountedFunction *functions,
                            const CountedFunction *functions_end, const void *counters,
                            const void *counters_end, const char *names, const char *names_end,
                            const uint64_t *version);

static void (*warn_of)(Error *error);

// The counts of one block so far, summed over devices and over the times that it was loaded.
typedef struct {
  const char *triple;
  CountedFunction *functions; // whose offsets count from `counters`
  uint64_t *counters;
  char *names;
  size_t function_count, counter_count, names_size;
} Tally;

static Lock lock = LOCK(PGO);
static VECTOR(Tally) tallies;

// The profile library wants the three arrays in one block of memory, in this order.
static Error *make_room(Tally *tally) {
  tally->counters =
      calloc(1, tally->counter_count * sizeof *tally->counters +
                    tally->function_count * sizeof *tally->functions + tally->names_size + 1);
  if (!tally->counters) return error_out_of_host_memory();
  tally->functions = (CountedFunction *)(tally->counters + tally->counter_count);
  tally->names = (char *)(tally->functions + tally->function_count);
  return NULL;
}

static Error *read_functions(const CounterBlock *block, Tally *tally) {
  for (size_t i = 0; i < tally->function_count; i++) {
    CountedFunction given;
    memcpy(&given, block->functions.data + i * sizeof given, sizeof given);
    uint64_t offset =
        (uint64_t)given.counter_offset + (uint64_t)block->bias + i * (uint64_t)block->bias_step;
    if (!fits_in(offset / sizeof(uint64_t), given.counter_count, tally->counter_count))
      return error_new(ERROR_DAMAGED, "a function's counters lie outside the image's");
    tally->functions[i] = (CountedFunction){given.name_hash, given.shape_hash, (int64_t)offset,
                                            .counter_count = given.counter_count};
  }
  return NULL;
}

static Error *read_block(const Program *program, const CounterBlock *block, Tally *tally) {
  tally->function_count = block->functions.size / sizeof *tally->functions;
  tally->counter_count = block->size / sizeof *tally->counters;
  tally->names_size = block->names.size;
  TRY(make_room(tally));
  TRY(read_functions(block, tally));
  if (block->names.size) memcpy(tally->names, block->names.data, block->names.size);
  Place place = {program->device, 0};
  TRY(program_find_global(program, block->anchor, &place.address, NULL));
  place.address += (uintptr_t)block->offset;
  return transfer(place_on_host(tally->counters), place,
                  tally->counter_count * sizeof *tally->counters);
}

static void print(const Tally *tally, int device) {
  for (size_t i = 0; i < tally->function_count; i++) {
    const CountedFunction *function = &tally->functions[i];
    const uint64_t *counters =
        tally->counters + (size_t)function->counter_offset / sizeof(uint64_t);
    for (uint32_t k = 0; k < function->counter_count; k++)
      log_line("device %d: function with hash 0x%016" PRIx64 ", counter %u: %" PRIu64, device,
               function->shape_hash, k, counters[k]);
  }
}

static bool counts_the_same(const Tally *a, const Tally *b) {
  return !strcmp(a->triple, b->triple) && a->counter_count == b->counter_count &&
         a->function_count == b->function_count &&
         !memcmp(a->functions, b->functions, a->function_count * sizeof *a->functions);
}

// Takes over the tally's memory, if it keeps it.
static Error *add(Tally *tally) {
  FOR_EACH (known, &tallies) {
    if (!counts_the_same(known, tally)) continue;
    for (size_t i = 0; i < tally->counter_count; i++) known->counters[i] += tally->counters[i];
    return NULL;
  }
  TRY(VECTOR_PUSH(&tallies, *tally));
  tally->counters = NULL;
  return NULL;
}

// Into the form of a raw profile, where each offset counts from its own record.
static void append(Tally *all, const Tally *part) {
  uint64_t *counters = all->counters + all->counter_count;
  memcpy(counters, part->counters, part->counter_count * sizeof *counters);
  all->counter_count += part->counter_count;
  memcpy(all->names + all->names_size, part->names, part->names_size);
  all->names_size += part->names_size;
  for (size_t i = 0; i < part->function_count; i++) {
    CountedFunction *function = &all->functions[all->function_count++];
    *function = part->functions[i];
    function->counter_offset += (char *)counters - (char *)function;
  }
}

static Error *join(Tally *all) {
  FOR_EACH (part, &tallies) {
    if (strcmp(part->triple, all->triple) != 0) continue;
    all->function_count += part->function_count;
    all->counter_count += part->counter_count;
    all->names_size += part->names_size;
  }
  TRY(make_room(all));
  all->function_count = all->counter_count = all->names_size = 0;
  FOR_EACH (part, &tallies) {
    if (strcmp(part->triple, all->triple) == 0) append(all, part);
  }
  return NULL;
}

static const char *triple_of(const Program *program) {
  const Backend *backend = program->device->backend;
  if (backend == &cuda_backend || backend == &sim_backend) return "nvptx64-nvidia-cuda";
  return backend == &cpu_backend ? image_host_triple() : "amdgcn-amd-amdhsa";
}

static Error *read_version(const Image *image, uint64_t *version) {
  *version = RAW_PROFILE_VERSION;
  Bytes stated = image_read_symbol(image, RAW_VERSION_SYMBOL);
  if (stated.size == sizeof *version) memcpy(version, stated.data, sizeof *version);
  if ((uint32_t)*version == RAW_PROFILE_VERSION) return NULL;
  return error_advise(error_new(ERROR_INVALID, "they have the format %u", (uint32_t)*version),
                      "build with clang 22");
}

static Error *store(const char *triple, uint64_t version) {
  if (!__llvm_write_custom_profile)
    return error_advise(error_new(ERROR_UNAVAILABLE, "the program lacks clang's profile library"),
                        "link the executable with --pgo too");
  Tally all = {triple};
  TRY(join(&all));
  int failed = __llvm_write_custom_profile(
      triple, all.functions, all.functions + all.function_count, all.counters,
      all.counters + all.counter_count, all.names, all.names + all.names_size, &version);
  free(all.counters);
  if (!failed) return NULL;
  return error_advise(error_new(ERROR_UNAVAILABLE, "their file cannot be written"),
                      "set LLVM_PROFILE_FILE to a path in a folder that you may write to");
}

static Error *save(const Program *program, int device, CounterBlocks *blocks) {
  TRY(counters_find(program->image, blocks));
  if (!blocks->count) return NULL;
  uint64_t version;
  TRY(read_version(program->image, &version));
  HOLD(&lock);
  FOR_EACH (block, blocks) {
    Tally tally = {triple_of(program)};
    Error *error = read_block(program, block, &tally);
    if (!error && (options.device_debug & DEBUG_PGO_DUMP)) print(&tally, device);
    if (!error) error = add(&tally);
    free(tally.counters);
    TRY(error);
  }
  return store(triple_of(program), version);
}

static void receive(const Event *event) {
  CounterBlocks blocks = {0};
  Error *error = save(event->image.program, event->device, &blocks);
  if (error) warn_of(error_wrap(error, "the branch counts of device %d are lost", event->device));
  VECTOR_FREE(&blocks);
}

void pgo_start(void (*warn)(Error *error)) {
  static Subscriber subscriber = {receive};
  warn_of = warn;
  event_subscribe(&subscriber, EVENT_BIT(EVENT_IMAGE_RETIRED));
}
