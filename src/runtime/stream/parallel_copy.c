#include "runtime/stream/parallel_copy.h"

#include "base/options.h"
#include "platform/bulk_copy.h"
#include "platform/lock.h"
#include "platform/processors.h"
#include "platform/worker.h"

#include <stdatomic.h>
#include <string.h>

enum { MOST_LANES = 32, SLOTS = 2, SLOT_SIZE = 2 * MIB };

// A medium copy gains a quarter, if there are several lanes. Making those takes milliseconds, so
// the driver has the first of such copies.
enum { SMALLEST_MEDIUM = 2 * MIB, SMALLEST_LARGE = 16 * MIB, FEWEST_LANES_FOR_MEDIUM = 4 };
enum { MEDIUM_BYTES_BEFORE_STAGING = 128 * MIB };

// Copies tend to come in groups, and waking a thread takes a good part of a medium one's time.
enum { PATIENCE_NANOSECONDS = 100000 };

// A lane fills or empties one of its slots while the device works on the other.
typedef struct {
  BackendStream *stream;
  char *buffer;
  size_t offset, size; // the chunk in flight; size is 0 if there is none
} Slot;

typedef struct {
  ParallelCopy *copy;
  Worker *worker; // the first lane has none, and runs on the caller's thread
  Slot slots[SLOTS];
  atomic_size_t next_offset; // in its share of the piece, which other lanes take from too
  size_t end;
  Error *error;
} Lane;

struct ParallelCopy {
  const Backend *backend;
  BackendDevice *device;
  _Atomic(uint64_t) offered_bytes;

  Lock lock; // held for a whole copy
  Direction direction;
  Piece piece;
  size_t chunk_size, lane_count;
  Lane lanes[MOST_LANES];
};

Error *parallel_copy_create(const Backend *backend, BackendDevice *device, ParallelCopy **made) {
  ParallelCopy *copy = calloc(1, sizeof *copy);
  if (!copy) return error_out_of_host_memory();
  copy->backend = backend;
  copy->device = device;
  copy->lock = (Lock)LOCK(PARALLEL_COPY);
  for (int i = 0; i < MOST_LANES; i++) copy->lanes[i].copy = copy;
  *made = copy;
  return NULL;
}

static Error *equip(ParallelCopy *copy, Slot *slot) {
  if (!slot->stream) TRY(copy->backend->create_stream(copy->device, &slot->stream));
  if (slot->buffer) return NULL;
  uintptr_t buffer;
  TRY(copy->backend->allocate(copy->device, MEMORY_HOST, SLOT_SIZE, &buffer));
  slot->buffer = (char *)buffer;
  return NULL;
}

// Writing past the caches speeds up a download that they could not hold, and an upload whose small
// chunks the device would have to fetch from them. It slows a large upload.
static void move(const ParallelCopy *copy, void *to, const void *from, size_t size) {
  enum { LARGEST_CACHED = 64 * MIB };
  size_t whole = copy->piece.size;
  if (copy->direction == TO_HOST ? whole > LARGEST_CACHED : whole < SMALLEST_LARGE)
    bulk_copy(to, from, size);
  else
    memcpy(to, from, size);
}

static Error *finish_chunk(ParallelCopy *copy, Slot *slot) {
  size_t size = slot->size;
  if (!size) return NULL;
  slot->size = 0;
  TRY(copy->backend->wait(copy->device, slot->stream));
  if (copy->direction == TO_HOST)
    move(copy, (char *)copy->piece.host + slot->offset, slot->buffer, size);
  return NULL;
}

static Error *start_chunk(ParallelCopy *copy, Slot *slot, size_t offset) {
  const Piece *piece = &copy->piece;
  size_t size = MIN(copy->chunk_size, piece->size - offset);
  TRY(equip(copy, slot));
  if (copy->direction == TO_DEVICE) move(copy, slot->buffer, (char *)piece->host + offset, size);
  TRY(copy->backend->copy(copy->device, slot->stream, copy->direction, piece->device + offset,
                          slot->buffer, size));
  slot->offset = offset;
  slot->size = size;
  return NULL;
}

// More lanes than processors would only queue up behind each other.
static size_t lanes_to_use(void) {
  size_t lanes = MIN(options.copy_threads, processors_count());
  return MAX(MIN(lanes, MOST_LANES), 1);
}

// A lane begins with its own share. So a copy that is repeated finds the host's bytes in the cache
// of the processor that had them last.
static bool take_chunk(const Lane *lane, size_t *offset) {
  ParallelCopy *copy = lane->copy;
  size_t own = (size_t)(lane - copy->lanes);
  for (size_t i = 0; i < copy->lane_count; i++) {
    Lane *owner = &copy->lanes[(own + i) % copy->lane_count];
    if (owner->next_offset >= owner->end) continue;
    *offset = atomic_fetch_add(&owner->next_offset, copy->chunk_size);
    if (*offset < owner->end) return true;
  }
  return false;
}

static void share_out(ParallelCopy *copy) {
  size_t size = copy->piece.size, lanes = copy->lane_count = lanes_to_use();
  // Several chunks for each lane, so that the link is busy from early on until near the end.
  copy->chunk_size = MIN(SLOT_SIZE, align_up(size / lanes / 8 + 1, 256 * KIB));
  size_t chunks = divide_up(size, copy->chunk_size);
  for (size_t i = 0; i < lanes; i++) {
    copy->lanes[i].next_offset = chunks * i / lanes * copy->chunk_size;
    copy->lanes[i].end = MIN(chunks * (i + 1) / lanes * copy->chunk_size, size);
  }
}

static void run_lane(void *argument) {
  Lane *lane = argument;
  ParallelCopy *copy = lane->copy;
  Error *error = NULL;
  size_t turn = 0;
  for (; !error; turn++) {
    Slot *slot = &lane->slots[turn % SLOTS];
    if ((error = finish_chunk(copy, slot))) break;
    size_t offset;
    if (!take_chunk(lane, &offset)) break;
    error = start_chunk(copy, slot, offset);
  }
  for (size_t i = 0; i < SLOTS; i++)
    error = error_first(error, finish_chunk(copy, &lane->slots[(turn + i) % SLOTS]));
  lane->error = error;
}

bool parallel_copy_suits(ParallelCopy *copy, size_t size) {
  if (!options.copy_threads || size < SMALLEST_MEDIUM) return false;
  bool is_worthwhile = (copy->offered_bytes += size) > MEDIUM_BYTES_BEFORE_STAGING;
  return size >= SMALLEST_LARGE || (is_worthwhile && lanes_to_use() >= FEWEST_LANES_FOR_MEDIUM);
}

Error *parallel_copy_run(ParallelCopy *copy, Direction direction, const Piece *piece) {
  HOLD(&copy->lock);
  copy->direction = direction;
  copy->piece = *piece;
  share_out(copy);

  // Lanes share out the chunks as they go, so one that cannot start costs only speed.
  size_t started = 1;
  for (; started < copy->lane_count; started++) {
    Lane *lane = &copy->lanes[started];
    Error *no_thread = worker_start(&lane->worker, run_lane, lane);
    error_free(no_thread);
    if (no_thread) break;
    worker_set_patience(lane->worker, PATIENCE_NANOSECONDS);
  }
  run_lane(&copy->lanes[0]);
  Error *error = copy->lanes[0].error;
  for (Lane *lane = copy->lanes + 1; lane < copy->lanes + started; lane++) {
    if (worker_withdraw(lane->worker)) continue;
    worker_finish(lane->worker);
    error = error_first(error, lane->error);
  }
  return error;
}
