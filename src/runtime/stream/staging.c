#include "runtime/stream/staging.h"

#include "runtime/stream/internal.h"
#include "runtime/stream/parallel_copy.h"
#include "wire/copy_kernel.h"

#include <string.h>

enum {
  FIRST_STAGING_SIZE = 64 * KIB, // all that most streams ever need
  STAGING_SIZE = 2 * MIB,
  LARGEST_GAP = 16 * KIB, // moving this much more takes less time than another copy
  LARGEST_UPLOAD_BY_KERNEL = 4 * KIB,
};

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

static Error *copy_directly(Stream *stream, Direction direction, const Piece *piece, size_t one) {
  Device *device = stream->device;
  stream->borrows = true;
  if (!parallel_copy_suits(device->parallel_copy, piece->size) ||
      device_has_page_locked(device, piece->host, piece->size))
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

bool stream_would_fill(const Stream *stream, const Piece *pieces, size_t count) {
  return count == 1 && stream->device->info.fills_quickly && is_few_equal_bytes(pieces);
}

static Error *fill_few(Stream *stream, Direction direction, const Piece *piece, size_t one) {
  return ON_STREAM(stream, fill, piece->device, *(const uint8_t *)piece->host, piece->size);
}

// One call of the driver.
typedef struct {
  Error *(*copy)(Stream *, Direction, const Piece *pieces, size_t count);
  size_t count;
} Step;

static Step next_step(const Stream *stream, Direction direction, const Piece *pieces,
                      size_t count) {
  const DeviceInfo *info = &stream->device->info;
  size_t together;
  if (info->host_addressable || pieces->size > LARGEST_STAGED_PIECE)
    return (Step){copy_directly, 1};
  if ((together = packable_count(pieces, count)) > 1) return (Step){copy_packed, together};
  if ((together = evenly_spaced_count(stream, pieces, count)) > 1)
    return (Step){copy_evenly_spaced, together};
  bool fills = direction == TO_DEVICE && stream_would_fill(stream, pieces, 1);
  return (Step){fills ? fill_few : copy_packed, 1};
}

static bool suits_copy_kernel(const Copies *copies, Direction direction) {
  if (!copies->beside || !copies->beside->copy_kernel || !copies->count) return false;
  size_t size = packed_size(copies->pieces, copies->count);
  return packable_count(copies->pieces, copies->count) == copies->count && size &&
         size <= (direction == TO_HOST ? COPY_KERNEL_MOST_BYTES : LARGEST_UPLOAD_BY_KERNEL);
}

static Error *copy_by_kernel(Stream *stream, Direction direction, const Copies *copies) {
  uint64_t size = packed_size(copies->pieces, copies->count);
  char *staged;
  TRY(stage_packed(stream, direction, copies->pieces, copies->count, &staged));
  void *on_host = (void *)&staged, *on_device = (void *)&copies->pieces->device;
  void *arguments[] = {direction == TO_HOST ? on_host : on_device,
                       direction == TO_HOST ? on_device : on_host, &size};
  const Launch launch = {.teams = {(uint32_t)divide_up(size, COPY_KERNEL_TEAM_SIZE), 1, 1},
                         .threads = {COPY_KERNEL_TEAM_SIZE, 1, 1},
                         .arguments = arguments,
                         .argument_count = COUNT_OF(arguments)};
  return stream_launch_or_hold(stream, copies->beside->copy_kernel, &launch);
}

// Begins a step with the notes that start before `end`, which it takes from `copies`.
static Error *begin_notes(Stream *stream, Copies *copies, uintptr_t end) {
  const Event *first = copies->notes;
  for (; copies->note_count && copies->notes->data.device < end; copies->note_count--)
    copies->notes++;
  return stream_begin_step(stream, first, (size_t)(copies->notes - first));
}

// A note may have no piece at all, if all its bytes are an attached pointer.
Error *stream_copy(Stream *stream, Direction direction, Copies copies) {
  bool is_noted = UNLIKELY(copies.note_count), by_kernel = suits_copy_kernel(&copies, direction);
  for (Step step; copies.count; copies.pieces += step.count, copies.count -= step.count) {
    step = next_step(stream, direction, copies.pieces, copies.count);
    if (is_noted) TRY(begin_notes(stream, &copies, end_of(&copies.pieces[step.count - 1])));
    Error *error = by_kernel ? copy_by_kernel(stream, direction, &copies)
                             : step.copy(stream, direction, copies.pieces, step.count);
    TRY(is_noted ? stream_end_step(stream, error) : error);
  }
  return copies.note_count ? stream_end_step(stream, begin_notes(stream, &copies, UINTPTR_MAX))
                           : NULL;
}

static Piece row_of(const Rows *rows, size_t row) {
  return (Piece){rows->device + row * rows->device_pitch,
                 (char *)rows->host + row * rows->host_pitch, rows->size};
}

static Error *copy_row_by_row(Stream *stream, Direction direction, const Rows *rows) {
  for (size_t i = 0; i < rows->count; i++) {
    const Piece row = row_of(rows, i);
    TRY(stream_copy(stream, direction, (Copies){&row, 1}));
  }
  return NULL;
}

static bool driver_takes_rows(const Stream *stream, const Rows *rows) {
  return rows->count > 1 && rows->device_pitch >= rows->size &&
         rows->device_pitch <= stream->device->info.max_pitch;
}

Error *stream_copy_unstaged(Stream *stream, Direction direction, const Rows *rows) {
  stream->borrows = true;
  if (driver_takes_rows(stream, rows) && rows->host_pitch <= stream->device->info.max_pitch)
    return ON_STREAM(stream, copy_rows, direction, rows);
  for (size_t i = 0; i < rows->count; i++) {
    const Piece row = row_of(rows, i);
    TRY(copy_directly(stream, direction, &row, 1));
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
  if (!rows->size || !rows->count) return NULL;
  if (stream->device->info.host_addressable) return ON_STREAM(stream, copy_rows, direction, rows);
  if (rows->size > LARGEST_STAGED_PIECE || !driver_takes_rows(stream, rows))
    return copy_row_by_row(stream, direction, rows);
  return copy_rows_staged(stream, direction, rows);
}

Error *stream_copy_on_device(Stream *stream, uintptr_t to, uintptr_t from, size_t size) {
  return ON_STREAM(stream, copy_on_device, to, from, size);
}

// Staged pieces are read at once, and so are all on a device whose memory the host can address.
static Error *upload_at_once(Stream *stream, uintptr_t address, Bytes bytes) {
  for (size_t done = 0; done < bytes.size; done += LARGEST_STAGED_PIECE) {
    const Piece piece = {address + done, (void *)(bytes.data + done),
                         MIN(bytes.size - done, LARGEST_STAGED_PIECE)};
    TRY(stream_copy(stream, TO_DEVICE, (Copies){&piece, 1}));
  }
  return NULL;
}

// The device doubles what it has until the range is full.
Error *stream_fill(Stream *stream, uintptr_t address, Bytes pattern, size_t size) {
  if (!size) return NULL;
  if (memcmp(pattern.data, pattern.data + 1, pattern.size - 1) == 0)
    return ON_STREAM(stream, fill, address, *pattern.data, size);
  TRY(upload_at_once(stream, address, pattern));
  for (size_t done = pattern.size; done < size; done *= 2)
    TRY(stream_copy_on_device(stream, address + done, address, MIN(done, size - done)));
  return NULL;
}
