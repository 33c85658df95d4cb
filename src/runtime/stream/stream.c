#include "runtime/stream/stream.h"

#include "base/options.h"
#include "runtime/host_call/server.h"
#include "runtime/stream/parallel_copy.h"
#include "wire/courier.h"

#include <string.h>

enum {
  FIRST_STAGING_SIZE = 64 * KIB, // all that most queues ever need
  STAGING_SIZE = 2 * MIB,
  LARGEST_STAGED_PIECE = 256 * KIB, // beyond this the driver's own pipelining does as well
  LARGEST_GAP = 16 * KIB,           // moving this much more takes less time than another copy
};

struct Queue {
  Device *device;
  BackendStream *stream;
  Queue *next_idle;
  bool is_busy;  // the stream may have unfinished work
  bool has_mail; // that work may call the host

  bool has_mark;
  BackendEvent *mark;

  char *staging;
  size_t staging_size, staging_used;
  VECTOR(Rows) arrivals; // staged downloads, with `device` in the staging buffer
};

// Calls a stream operation of the queue's back end.
#define ON_STREAM(queue, operation, ...)                                                           \
  ((queue)->is_busy = !(queue)->device->info.is_synchronous,                                       \
   (queue)->device->backend->operation((queue)->device->handle, (queue)->stream, __VA_ARGS__))

static Queue *take_idle(Device *device) {
  HOLD(&device->lock);
  Queue *queue = device->idle_queues;
  if (queue) device->idle_queues = queue->next_idle;
  return queue;
}

Error *queue_acquire(Device *device, Queue **acquired) {
  if ((*acquired = take_idle(device))) return NULL;
  Queue *queue = calloc(1, sizeof *queue);
  if (!queue) return error_out_of_host_memory();
  queue->device = device;
  Error *error = device->backend->create_stream(device->handle, &queue->stream);
  if (error)
    free(queue);
  else
    *acquired = queue;
  return error;
}

Error *queue_drain_and_release(Queue *queue, Error *earlier) {
  Error *error = error_first(earlier, queue_drain(queue));
  HOLD(&queue->device->lock);
  queue->next_idle = queue->device->idle_queues;
  queue->device->idle_queues = queue;
  return error;
}

Error *queue_drain(Queue *queue) {
  const Device *device = queue->device;
  Error *error = queue->is_busy ? device->backend->wait(device->handle, queue->stream) : NULL;
  if (UNLIKELY(queue->has_mail)) error = error_first(postman_end(queue->device), error);
  queue->has_mail = false;
  // After a fault the buffer holds nothing that the host should see.
  if (!error)
    FOR_EACH (arrival, &queue->arrivals) rows_copy_on_host(arrival, TO_HOST);
  VECTOR_CLEAR(&queue->arrivals);
  queue->staging_used = 0;
  queue->is_busy = false;
  return error;
}

bool queue_has_work(const Queue *queue) { return queue->is_busy; }

bool queue_is_finished(Queue *queue) {
  if (!queue->is_busy) return true;
  bool is_idle = true;
  Error *error = queue->device->backend->query(queue->device->handle, queue->stream, &is_idle);
  if (!error && is_idle) queue->is_busy = false;
  error_free(error); // the drain meets it again
  return is_idle;
}

// The first buffer is never freed: queued copies may name it, and a driver's free waits for the
// whole device.
static Error *grow_staging(Queue *queue, size_t needed) {
  const Device *device = queue->device;
  size_t size = !queue->staging && needed <= FIRST_STAGING_SIZE ? FIRST_STAGING_SIZE : STAGING_SIZE;
  uintptr_t buffer;
  TRY(error_wrap(device->backend->allocate(device->handle, MEMORY_HOST, size, &buffer),
                 "cannot page-lock a buffer for copies"));
  queue->staging = (char *)buffer;
  queue->staging_size = size;
  queue->staging_used = 0;
  return NULL;
}

// `size` is at most STAGING_SIZE. A full buffer of that size is emptied by draining the queue.
static Error *reserve_staging(Queue *queue, size_t size, char **staged) {
  if (!queue->staging || size > queue->staging_size - queue->staging_used)
    TRY(queue->staging_size < STAGING_SIZE ? grow_staging(queue, size) : queue_drain(queue));
  *staged = queue->staging + queue->staging_used;
  queue->staging_used = MIN(align_up(queue->staging_used + size, 64), queue->staging_size);
  return NULL;
}

// Fills the staging buffer from the host now, or notes what to deliver from it later.
static Error *stage(Queue *queue, Direction direction, const Rows *rows) {
  if (direction == TO_HOST) return VECTOR_PUSH(&queue->arrivals, *rows);
  rows_copy_on_host(rows, TO_DEVICE);
  return NULL;
}

static uintptr_t end_of(const Piece *piece) { return piece->device + piece->size; }

// How many of the pieces, from the first on, one staged copy of a whole range can move.
static size_t packable_count(const Piece *pieces, size_t count) {
  size_t n = 1;
  while (n < count && pieces[n].joins_previous && pieces[n].size <= LARGEST_STAGED_PIECE &&
         pieces[n].device - end_of(&pieces[n - 1]) <= LARGEST_GAP &&
         end_of(&pieces[n]) - pieces->device <= STAGING_SIZE / 2)
    n++;
  return n;
}

static size_t packed_size(const Piece *pieces, size_t count) {
  return end_of(&pieces[count - 1]) - pieces->device;
}

// The pieces lie in *staged as they do on the device.
static Error *stage_packed(Queue *queue, Direction direction, const Piece *pieces, size_t count,
                           char **staged) {
  TRY(reserve_staging(queue, packed_size(pieces, count), staged));
  for (const Piece *piece = pieces; piece < pieces + count; piece++) {
    uintptr_t place = (uintptr_t)*staged + (piece->device - pieces->device);
    TRY(stage(queue, direction, &(Rows){place, piece->host, piece->size, .count = 1}));
  }
  return NULL;
}

static Error *copy_packed(Queue *queue, Direction direction, const Piece *pieces, size_t count) {
  char *staged;
  TRY(stage_packed(queue, direction, pieces, count, &staged));
  return ON_STREAM(queue, copy, direction, pieces->device, staged, packed_size(pieces, count));
}

// How many of the pieces are of one size and evenly spaced, like one member of each struct in an
// array. One strided copy moves those without touching what lies between.
static size_t evenly_spaced_count(const Queue *queue, const Piece *pieces, size_t count) {
  if (count < 2 || pieces[1].device <= pieces->device) return 1;
  size_t pitch = pieces[1].device - pieces->device, n = 1;
  while (n < count && pieces[n].in_same_allocation && pieces[n].size == pieces->size &&
         pieces[n].device == pieces->device + n * pitch && pitch <= queue->device->info.max_pitch &&
         (n + 1) * pieces->size <= STAGING_SIZE / 2)
    n++;
  return n;
}

static Error *copy_evenly_spaced(Queue *queue, Direction direction, const Piece *pieces,
                                 size_t count) {
  size_t size = pieces->size;
  char *staged;
  TRY(reserve_staging(queue, count * size, &staged));
  for (size_t i = 0; i < count; i++)
    TRY(stage(queue, direction,
              &(Rows){(uintptr_t)staged + i * size, pieces[i].host, size, .count = 1}));
  const Rows rows = {pieces->device, staged, size, count, pieces[1].device - pieces->device, size};
  return ON_STREAM(queue, copy_rows, direction, &rows);
}

Error *queue_copy_unstaged(Queue *queue, Direction direction, const Piece *piece) {
  Device *device = queue->device;
  if (piece->size < PIPELINE_SMALLEST_COPY || !options.copy_threads ||
      device->backend->is_pinned(device->handle, piece->host, piece->size))
    return ON_STREAM(queue, copy, direction, piece->device, piece->host, piece->size);
  TRY(queue_drain(queue));
  return pipeline_copy(device->pipeline, direction, piece);
}

// Such as a sum that starts at zero. A fill needs no transfer over the bus.
static bool is_few_equal_bytes(const Piece *piece) {
  enum { FEW = 64 };
  return piece->size && piece->size <= FEW &&
         memcmp(piece->host, (const char *)piece->host + 1, piece->size - 1) == 0;
}

Error *queue_copy(Queue *queue, Direction direction, const Piece *pieces, size_t count) {
  for (size_t moved; count; pieces += moved, count -= moved) {
    moved = 1;
    if (queue->device->info.host_addressable || pieces->size > LARGEST_STAGED_PIECE) {
      TRY(queue_copy_unstaged(queue, direction, pieces));
    } else if ((moved = packable_count(pieces, count)) > 1) {
      TRY(copy_packed(queue, direction, pieces, moved));
    } else if ((moved = evenly_spaced_count(queue, pieces, count)) > 1) {
      TRY(copy_evenly_spaced(queue, direction, pieces, moved));
    } else if (direction == TO_DEVICE && queue->device->info.fills_quickly &&
               is_few_equal_bytes(pieces)) {
      TRY(queue_fill(queue, pieces->device, *(const uint8_t *)pieces->host, pieces->size));
    } else {
      TRY(copy_packed(queue, direction, pieces, 1));
    }
  }
  return NULL;
}

Error *queue_download_behind(Queue *queue, const Kernel *kernel, const Piece *pieces,
                             size_t count) {
  bool is_one_copy = count && packable_count(pieces, count) == count;
  uint64_t size = is_one_copy ? packed_size(pieces, count) : 0;
  if (!kernel->courier || !size || size > COURIER_MOST_BYTES)
    return queue_copy(queue, TO_HOST, pieces, count);
  char *staged;
  TRY(stage_packed(queue, TO_HOST, pieces, count, &staged));
  void *arguments[] = {(void *)&staged, (void *)&pieces->device, &size};
  const Launch launch = {.teams = {(uint32_t)divide_up(size, COURIER_TEAM_SIZE), 1, 1},
                         .threads = {COURIER_TEAM_SIZE, 1, 1},
                         .arguments = arguments,
                         .argument_count = COUNT_OF(arguments)};
  return ON_STREAM(queue, launch, kernel->courier, &launch);
}

static Error *copy_row_by_row(Queue *queue, Direction direction, const Rows *rows) {
  for (size_t i = 0; i < rows->count; i++) {
    const Piece row = {.device = rows->device + i * rows->device_pitch,
                       .host = (char *)rows->host + i * rows->host_pitch,
                       .size = rows->size};
    TRY(queue_copy(queue, direction, &row, 1));
  }
  return NULL;
}

// The rows lie side by side in the staging buffer, and the device spreads or gathers them.
static Error *copy_rows_staged(Queue *queue, Direction direction, const Rows *rows) {
  size_t size = rows->size, most = STAGING_SIZE / 2 / size;
  for (size_t done = 0, count; done < rows->count; done += count) {
    count = MIN(rows->count - done, most);
    char *staged, *host = (char *)rows->host + done * rows->host_pitch;
    uintptr_t device = rows->device + done * rows->device_pitch;
    TRY(reserve_staging(queue, count * size, &staged));
    TRY(stage(queue, direction,
              &(Rows){(uintptr_t)staged, host, size, count, size, rows->host_pitch}));
    TRY(ON_STREAM(queue, copy_rows, direction,
                  &(Rows){device, staged, size, count, rows->device_pitch, size}));
  }
  return NULL;
}

Error *queue_copy_rows(Queue *queue, Direction direction, const Rows *rows) {
  const DeviceInfo *info = &queue->device->info;
  if (!rows->size || !rows->count) return NULL;
  if (info->host_addressable) return ON_STREAM(queue, copy_rows, direction, rows);
  if (rows->count == 1 || rows->size > LARGEST_STAGED_PIECE || rows->device_pitch < rows->size ||
      rows->device_pitch > info->max_pitch)
    return copy_row_by_row(queue, direction, rows);
  return copy_rows_staged(queue, direction, rows);
}

Error *queue_copy_on_device(Queue *queue, uintptr_t to, uintptr_t from, size_t size) {
  return ON_STREAM(queue, copy_on_device, to, from, size);
}

Error *queue_fill(Queue *queue, uintptr_t address, uint8_t byte, size_t size) {
  return ON_STREAM(queue, fill, address, byte, size);
}

// Staged pieces are read at once, and so are all on a device whose memory the host can address.
static Error *upload_at_once(Queue *queue, uintptr_t address, Bytes bytes) {
  for (size_t done = 0; done < bytes.size; done += LARGEST_STAGED_PIECE) {
    size_t size = MIN(bytes.size - done, LARGEST_STAGED_PIECE);
    TRY(queue_copy(queue, TO_DEVICE, &(Piece){address + done, (void *)(bytes.data + done), size},
                   1));
  }
  return NULL;
}

// The device doubles what it has until the range is full.
Error *queue_fill_pattern(Queue *queue, uintptr_t address, Bytes pattern, size_t size) {
  if (!size) return NULL;
  if (memcmp(pattern.data, pattern.data + 1, pattern.size - 1) == 0)
    return queue_fill(queue, address, *pattern.data, size);
  TRY(upload_at_once(queue, address, pattern));
  for (size_t done = pattern.size; done < size; done *= 2)
    TRY(queue_copy_on_device(queue, address + done, address, MIN(done, size - done)));
  return NULL;
}

Error *queue_launch(Queue *queue, const Kernel *kernel, const Launch *launch) {
  if (UNLIKELY(kernel->has_mailbox && !queue->has_mail)) {
    TRY(postman_begin(queue->device));
    queue->has_mail = true;
  }
  return ON_STREAM(queue, launch, kernel->handle, launch);
}

BackendStream *queue_stream(const Queue *queue) { return queue->stream; }

Error *queue_record(Queue *queue, BackendEvent *event) { return ON_STREAM(queue, record, event); }

Error *queue_order_after(Queue *queue, const Device *owner, BackendEvent *event) {
  if (owner->backend->order_after) return ON_STREAM(queue, order_after, event);
  return owner->backend->wait_for_event(owner->handle, event);
}

Error *queue_mark(Queue *queue) {
  const Device *device = queue->device;
  if (!queue->has_mark) TRY(device->backend->create_event(device->handle, &queue->mark));
  queue->has_mark = true;
  return queue_record(queue, queue->mark);
}

Error *queue_wait_for_mark(const Queue *queue) {
  return queue->device->backend->wait_for_event(queue->device->handle, queue->mark);
}
