#include "runtime/stream/stream.h"

#include "base/options.h"
#include "runtime/host_call/server.h"
#include "runtime/stream/parallel_copy.h"
#include "wire/copy_kernel.h"

#include <string.h>

enum {
  FIRST_STAGING_SIZE = 64 * KIB, // all that most streams ever need
  STAGING_SIZE = 2 * MIB,
  LARGEST_STAGED_PIECE = 256 * KIB, // beyond this the driver's own pipelining does as well
  LARGEST_GAP = 16 * KIB,           // moving this much more takes less time than another copy
};

struct Stream {
  Device *device;
  BackendStream *handle;
  Stream *next_idle;
  bool is_busy;  // the stream may have unfinished work
  bool has_mail; // that work may call the host

  bool has_mark;
  BackendEvent *mark;

  char *staging;
  size_t staging_size, staging_used;
  VECTOR(Rows) arrivals; // staged downloads, with `device` in the staging buffer
};

// Calls a stream operation of the stream's back end.
#define ON_STREAM(stream, operation, ...)                                                          \
  ((stream)->is_busy = !(stream)->device->info.is_synchronous,                                     \
   (stream)->device->backend->operation((stream)->device->handle, (stream)->handle, __VA_ARGS__))

static Stream *take_idle(Device *device) {
  HOLD(&device->lock);
  Stream *stream = device->idle_streams;
  if (stream) device->idle_streams = stream->next_idle;
  return stream;
}

Error *stream_acquire(Device *device, Stream **acquired) {
  if ((*acquired = take_idle(device))) return NULL;
  Stream *stream = calloc(1, sizeof *stream);
  if (!stream) return error_out_of_host_memory();
  stream->device = device;
  Error *error = device->backend->create_stream(device->handle, &stream->handle);
  if (error)
    free(stream);
  else
    *acquired = stream;
  return error;
}

Error *stream_drain_and_release(Stream *stream, Error *earlier) {
  Error *error = error_first(earlier, stream_drain(stream));
  HOLD(&stream->device->lock);
  stream->next_idle = stream->device->idle_streams;
  stream->device->idle_streams = stream;
  return error;
}

Error *stream_drain(Stream *stream) {
  const Device *device = stream->device;
  Error *error = stream->is_busy ? device->backend->wait(device->handle, stream->handle) : NULL;
  if (UNLIKELY(stream->has_mail)) error = error_first(host_call_server_end(stream->device), error);
  stream->has_mail = false;
  // After a fault the buffer holds nothing that the host should see.
  if (!error)
    FOR_EACH (arrival, &stream->arrivals) rows_copy_on_host(arrival, TO_HOST);
  VECTOR_CLEAR(&stream->arrivals);
  stream->staging_used = 0;
  stream->is_busy = false;
  return error;
}

bool stream_has_work(const Stream *stream) { return stream->is_busy; }

bool stream_is_finished(Stream *stream) {
  if (!stream->is_busy) return true;
  bool is_idle = true;
  Error *error = stream->device->backend->query(stream->device->handle, stream->handle, &is_idle);
  if (!error && is_idle) stream->is_busy = false;
  error_free(error); // the drain meets it again
  return is_idle;
}

// The first buffer is never freed: queued copies may name it, and a driver's free waits for the
// whole device.
static Error *grow_staging(Stream *stream, size_t needed) {
  const Device *device = stream->device;
  size_t size =
      !stream->staging && needed <= FIRST_STAGING_SIZE ? FIRST_STAGING_SIZE : STAGING_SIZE;
  uintptr_t buffer;
  TRY(error_wrap(device->backend->allocate(device->handle, MEMORY_HOST, size, &buffer),
                 "cannot page-lock a buffer for copies"));
  stream->staging = (char *)buffer;
  stream->staging_size = size;
  stream->staging_used = 0;
  return NULL;
}

// `size` is at most STAGING_SIZE. A full buffer of that size is emptied by draining the stream.
static Error *reserve_staging(Stream *stream, size_t size, char **staged) {
  if (!stream->staging || size > stream->staging_size - stream->staging_used)
    TRY(stream->staging_size < STAGING_SIZE ? grow_staging(stream, size) : stream_drain(stream));
  *staged = stream->staging + stream->staging_used;
  stream->staging_used = MIN(align_up(stream->staging_used + size, 64), stream->staging_size);
  return NULL;
}

// Fills the staging buffer from the host now, or notes what to deliver from it later.
static Error *stage(Stream *stream, Direction direction, const Rows *rows) {
  if (direction == TO_HOST) return VECTOR_PUSH(&stream->arrivals, *rows);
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
static Error *stage_packed(Stream *stream, Direction direction, const Piece *pieces, size_t count,
                           char **staged) {
  TRY(reserve_staging(stream, packed_size(pieces, count), staged));
  for (const Piece *piece = pieces; piece < pieces + count; piece++) {
    uintptr_t place = (uintptr_t)*staged + (piece->device - pieces->device);
    TRY(stage(stream, direction, &(Rows){place, piece->host, piece->size, .count = 1}));
  }
  return NULL;
}

static Error *copy_packed(Stream *stream, Direction direction, const Piece *pieces, size_t count) {
  char *staged;
  TRY(stage_packed(stream, direction, pieces, count, &staged));
  return ON_STREAM(stream, copy, direction, pieces->device, staged, packed_size(pieces, count));
}

// How many of the pieces are of one size and evenly spaced, like one member of each struct in an
// array. One strided copy moves those without touching what lies between.
static size_t evenly_spaced_count(const Stream *stream, const Piece *pieces, size_t count) {
  if (count < 2 || pieces[1].device <= pieces->device) return 1;
  size_t pitch = pieces[1].device - pieces->device, n = 1;
  while (n < count && pieces[n].in_same_allocation && pieces[n].size == pieces->size &&
         pieces[n].device == pieces->device + n * pitch &&
         pitch <= stream->device->info.max_pitch && (n + 1) * pieces->size <= STAGING_SIZE / 2)
    n++;
  return n;
}

static Error *copy_evenly_spaced(Stream *stream, Direction direction, const Piece *pieces,
                                 size_t count) {
  size_t size = pieces->size;
  char *staged;
  TRY(reserve_staging(stream, count * size, &staged));
  for (size_t i = 0; i < count; i++)
    TRY(stage(stream, direction,
              &(Rows){(uintptr_t)staged + i * size, pieces[i].host, size, .count = 1}));
  const Rows rows = {pieces->device, staged, size, count, pieces[1].device - pieces->device, size};
  return ON_STREAM(stream, copy_rows, direction, &rows);
}

Error *stream_copy_unstaged(Stream *stream, Direction direction, const Piece *piece) {
  Device *device = stream->device;
  if (piece->size < SMALLEST_PARALLEL_COPY || !options.copy_threads ||
      device->backend->is_page_locked(device->handle, piece->host, piece->size))
    return ON_STREAM(stream, copy, direction, piece->device, piece->host, piece->size);
  TRY(stream_drain(stream));
  return parallel_copy_run(device->parallel_copy, direction, piece);
}

// Such as a sum that starts at zero. A fill needs no transfer over the bus.
static bool is_few_equal_bytes(const Piece *piece) {
  enum { FEW = 64 };
  return piece->size && piece->size <= FEW &&
         memcmp(piece->host, (const char *)piece->host + 1, piece->size - 1) == 0;
}

Error *stream_copy(Stream *stream, Direction direction, const Piece *pieces, size_t count) {
  for (size_t moved; count; pieces += moved, count -= moved) {
    moved = 1;
    if (stream->device->info.host_addressable || pieces->size > LARGEST_STAGED_PIECE) {
      TRY(stream_copy_unstaged(stream, direction, pieces));
    } else if ((moved = packable_count(pieces, count)) > 1) {
      TRY(copy_packed(stream, direction, pieces, moved));
    } else if ((moved = evenly_spaced_count(stream, pieces, count)) > 1) {
      TRY(copy_evenly_spaced(stream, direction, pieces, moved));
    } else if (direction == TO_DEVICE && stream->device->info.fills_quickly &&
               is_few_equal_bytes(pieces)) {
      TRY(stream_fill(stream, pieces->device, *(const uint8_t *)pieces->host, pieces->size));
    } else {
      TRY(copy_packed(stream, direction, pieces, 1));
    }
  }
  return NULL;
}

Error *stream_download_behind(Stream *stream, const Kernel *kernel, const Piece *pieces,
                              size_t count) {
  bool is_one_copy = count && packable_count(pieces, count) == count;
  uint64_t size = is_one_copy ? packed_size(pieces, count) : 0;
  if (!kernel->copy_kernel || !size || size > COPY_KERNEL_MOST_BYTES)
    return stream_copy(stream, TO_HOST, pieces, count);
  char *staged;
  TRY(stage_packed(stream, TO_HOST, pieces, count, &staged));
  void *arguments[] = {(void *)&staged, (void *)&pieces->device, &size};
  const Launch launch = {.teams = {(uint32_t)divide_up(size, COPY_KERNEL_TEAM_SIZE), 1, 1},
                         .threads = {COPY_KERNEL_TEAM_SIZE, 1, 1},
                         .arguments = arguments,
                         .argument_count = COUNT_OF(arguments)};
  return ON_STREAM(stream, launch, kernel->copy_kernel, &launch);
}

static Error *copy_row_by_row(Stream *stream, Direction direction, const Rows *rows) {
  for (size_t i = 0; i < rows->count; i++) {
    const Piece row = {.device = rows->device + i * rows->device_pitch,
                       .host = (char *)rows->host + i * rows->host_pitch,
                       .size = rows->size};
    TRY(stream_copy(stream, direction, &row, 1));
  }
  return NULL;
}

// The rows lie side by side in the staging buffer, and the device spreads or gathers them.
static Error *copy_rows_staged(Stream *stream, Direction direction, const Rows *rows) {
  size_t size = rows->size, most = STAGING_SIZE / 2 / size;
  for (size_t done = 0, count; done < rows->count; done += count) {
    count = MIN(rows->count - done, most);
    char *staged, *host = (char *)rows->host + done * rows->host_pitch;
    uintptr_t device = rows->device + done * rows->device_pitch;
    TRY(reserve_staging(stream, count * size, &staged));
    TRY(stage(stream, direction,
              &(Rows){(uintptr_t)staged, host, size, count, size, rows->host_pitch}));
    TRY(ON_STREAM(stream, copy_rows, direction,
                  &(Rows){device, staged, size, count, rows->device_pitch, size}));
  }
  return NULL;
}

Error *stream_copy_rows(Stream *stream, Direction direction, const Rows *rows) {
  const DeviceInfo *info = &stream->device->info;
  if (!rows->size || !rows->count) return NULL;
  if (info->host_addressable) return ON_STREAM(stream, copy_rows, direction, rows);
  if (rows->count == 1 || rows->size > LARGEST_STAGED_PIECE || rows->device_pitch < rows->size ||
      rows->device_pitch > info->max_pitch)
    return copy_row_by_row(stream, direction, rows);
  return copy_rows_staged(stream, direction, rows);
}

Error *stream_copy_on_device(Stream *stream, uintptr_t to, uintptr_t from, size_t size) {
  return ON_STREAM(stream, copy_on_device, to, from, size);
}

Error *stream_fill(Stream *stream, uintptr_t address, uint8_t byte, size_t size) {
  return ON_STREAM(stream, fill, address, byte, size);
}

// Staged pieces are read at once, and so are all on a device whose memory the host can address.
static Error *upload_at_once(Stream *stream, uintptr_t address, Bytes bytes) {
  for (size_t done = 0; done < bytes.size; done += LARGEST_STAGED_PIECE) {
    size_t size = MIN(bytes.size - done, LARGEST_STAGED_PIECE);
    TRY(stream_copy(stream, TO_DEVICE, &(Piece){address + done, (void *)(bytes.data + done), size},
                    1));
  }
  return NULL;
}

// The device doubles what it has until the range is full.
Error *stream_fill_pattern(Stream *stream, uintptr_t address, Bytes pattern, size_t size) {
  if (!size) return NULL;
  if (memcmp(pattern.data, pattern.data + 1, pattern.size - 1) == 0)
    return stream_fill(stream, address, *pattern.data, size);
  TRY(upload_at_once(stream, address, pattern));
  for (size_t done = pattern.size; done < size; done *= 2)
    TRY(stream_copy_on_device(stream, address + done, address, MIN(done, size - done)));
  return NULL;
}

Error *stream_launch(Stream *stream, const Kernel *kernel, const Launch *launch) {
  if (UNLIKELY(kernel->has_mailbox && !stream->has_mail)) {
    TRY(host_call_server_begin(stream->device));
    stream->has_mail = true;
  }
  return ON_STREAM(stream, launch, kernel->handle, launch);
}

BackendStream *stream_handle(const Stream *stream) { return stream->handle; }

Error *stream_record(Stream *stream, BackendEvent *event) {
  return ON_STREAM(stream, record, event);
}

Error *stream_order_after(Stream *stream, const Device *owner, BackendEvent *event) {
  if (owner->backend->order_after) return ON_STREAM(stream, order_after, event);
  return owner->backend->wait_for_event(owner->handle, event);
}

Error *stream_mark(Stream *stream) {
  const Device *device = stream->device;
  if (!stream->has_mark) TRY(device->backend->create_event(device->handle, &stream->mark));
  stream->has_mark = true;
  return stream_record(stream, stream->mark);
}

Error *stream_wait_for_mark(const Stream *stream) {
  return stream->device->backend->wait_for_event(stream->device->handle, stream->mark);
}
