#include "observe/pgo.h"

#include "base/log.h"
#include "base/options.h"
#include "event/event.h"
#include "observe/raw_profile.h"
#include "runtime/program/program.h"
#include "runtime/stream/transfer.h"

#include <inttypes.h>
#include <string.h>

enum { DEBUG_PGO_DUMP = 16 };

static void (*warn_of)(Error *error);

static Lock lock = LOCK(PGO);
static Tallies tallies;
static const RawFormat *process_format; // the first image's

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
    const uint8_t *record = block->functions.data + i * block->layout->record_size;
    CountedFunction given;
    memcpy(&given, record, offsetof(CountedFunction, unused_addresses));
    memcpy(&given.counter_count, record + block->layout->counter_count_at,
           sizeof given.counter_count);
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
  tally->function_count = block->functions.size / block->layout->record_size;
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

static const char *triple_of(const Program *program) {
  const Backend *backend = program->device->backend;
  if (backend == &cuda_backend || backend == &sim_backend) return "nvptx64-nvidia-cuda";
  return backend == &cpu_backend ? image_host_triple() : "amdgcn-amd-amdhsa";
}

static Error *save(const Program *program, int device, CounterBlocks *blocks) {
  TRY(counters_find(program->image, blocks));
  if (!blocks->count) return NULL;
  const RawFormat *format;
  uint64_t version_word;
  TRY(counters_format(program->image, &format, &version_word));
  HOLD(&lock);
  if (process_format && process_format != format)
    return error_advise(error_new(ERROR_INVALID, "the program has profiles of two formats"),
                        "build each part that has --pgo with the same --compiler");
  process_format = format;
  FOR_EACH (block, blocks) {
    Tally tally = {triple_of(program)};
    Error *error = read_block(program, block, &tally);
    if (!error && (options.device_debug & DEBUG_PGO_DUMP)) print(&tally, device);
    if (!error) error = add(&tally);
    free(tally.counters);
    TRY(error);
  }
  return raw_profile_write(&tallies, triple_of(program), format, version_word);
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
