#include "runtime/stream/parallel_copy.h"

#include "base/options.h"
#include "platform/lock.h"
#include "platform/worker.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum { MOST_LANES = 32, SLOTS = 2, SLOT_SIZE = 2 * MIB };

// A lane fills or empties one of its slots while the device works on the other.
typedef struct {
  BackendStream *stream;
  char *buffer;
  size_t offset, size; // the chunk in flight; size is 0 if there is none
} Slot;

typedef struct {
  Pipeline *pipeline;
  Worker *worker; // the first lane has none, and runs on the caller's thread
  Slot slots[SLOTS];
  Error *error;
} Lane;

struct Pipeline {
  const Backend *backend;
  BackendDevice *device;

  pthread_mutex_t lock; // held for a whole copy
  Direction direction;
  Piece piece;
  size_t chunk_size;
  atomic_size_t next_offset;
  Lane lanes[MOST_LANES];
};

Error *pipeline_create(const Backend *backend, BackendDevice *device, Pipeline **made) {
  Pipeline *pipeline = calloc(1, sizeof *pipeline);
  if (!pipeline) return error_out_of_host_memory();
  pipeline->backend = backend;
  pipeline->device = device;
  pthread_mutex_init(&pipeline->lock, NULL);
  for (int i = 0; i < MOST_LANES; i++) pipeline->lanes[i].pipeline = pipeline;
  *made = pipeline;
  return NULL;
}

static Error *equip(Pipeline *pipeline, Slot *slot) {
  if (!slot->stream) TRY(pipeline->backend->create_stream(pipeline->device, &slot->stream));
  if (slot->buffer) return NULL;
  uintptr_t buffer;
  TRY(pipeline->backend->allocate(pipeline->device, MEMORY_HOST, SLOT_SIZE, &buffer));
  slot->buffer = (char *)buffer;
  return NULL;
}

static Error *finish_chunk(Pipeline *pipeline, Slot *slot) {
  size_t size = slot->size;
  if (!size) return NULL;
  slot->size = 0;
  TRY(pipeline->backend->wait(pipeline->device, slot->stream));
  if (pipeline->direction == TO_HOST)
    memcpy((char *)pipeline->piece.host + slot->offset, slot->buffer, size);
  return NULL;
}

static Error *start_chunk(Pipeline *pipeline, Slot *slot, size_t offset) {
  const Piece *piece = &pipeline->piece;
  size_t size = MIN(pipeline->chunk_size, piece->size - offset);
  TRY(equip(pipeline, slot));
  if (pipeline->direction == TO_DEVICE) memcpy(slot->buffer, (char *)piece->host + offset, size);
  TRY(pipeline->backend->copy(pipeline->device, slot->stream, pipeline->direction,
                              piece->device + offset, slot->buffer, size));
  slot->offset = offset;
  slot->size = size;
  return NULL;
}

static void run_lane(void *argument) {
  Lane *lane = argument;
  Pipeline *pipeline = lane->pipeline;
  Error *error = NULL;
  size_t turn = 0;
  for (; !error; turn++) {
    Slot *slot = &lane->slots[turn % SLOTS];
    if ((error = finish_chunk(pipeline, slot))) break;
    size_t offset = atomic_fetch_add(&pipeline->next_offset, pipeline->chunk_size);
    if (offset >= pipeline->piece.size) break;
    error = start_chunk(pipeline, slot, offset);
  }
  for (size_t i = 0; i < SLOTS; i++)
    error = error_first(error, finish_chunk(pipeline, &lane->slots[(turn + i) % SLOTS]));
  lane->error = error;
}

// New threads inherit the caller's affinity mask, so more lanes than its processors would only
// queue up behind each other.
static size_t lanes_to_use(void) {
  cpu_set_t allowed;
  size_t lanes = MIN(options.copy_threads, MOST_LANES);
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    lanes = MIN(lanes, (size_t)CPU_COUNT(&allowed));
  return MAX(lanes, 1);
}

Error *pipeline_copy(Pipeline *pipeline, Direction direction, const Piece *piece) {
  HOLD(&pipeline->lock);
  size_t wanted = lanes_to_use(), started = 1;
  pipeline->direction = direction;
  pipeline->piece = *piece;
  // Several chunks for each lane, so that the link is busy from early on until near the end.
  pipeline->chunk_size = MIN(SLOT_SIZE, align_up(piece->size / wanted / 8 + 1, 256 * KIB));
  pipeline->next_offset = 0;

  // Lanes share out the chunks as they go, so one that cannot start costs only speed.
  for (; started < wanted; started++) {
    Lane *lane = &pipeline->lanes[started];
    Error *no_thread = worker_start(&lane->worker, run_lane, lane);
    if (!no_thread) continue;
    error_free(no_thread);
    break;
  }
  run_lane(&pipeline->lanes[0]);
  Error *error = pipeline->lanes[0].error;
  for (Lane *lane = pipeline->lanes + 1; lane < pipeline->lanes + started; lane++) {
    worker_finish(lane->worker);
    error = error_first(error, lane->error);
  }
  return error;
}
