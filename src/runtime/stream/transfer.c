#include "runtime/stream/transfer.h"

#include "runtime/stream/staging.h"

#include <string.h>

static Device *driving_device(const Transfer *rows) {
  return rows->to.device ? rows->to.device : rows->from.device;
}

// Between devices whose drivers do not know each other.
static Error *relay_through_host(Place to, Place from, size_t size) {
  size_t step = MIN(size, 64 * MIB);
  void *buffer = malloc(step);
  Error *error = buffer ? NULL : error_out_of_host_memory();
  for (size_t done = 0; !error && done < size; done += step) {
    size_t part = MIN(step, size - done);
    error = transfer(place_on_host(buffer), (Place){from.device, from.address + done}, part);
    if (!error)
      error = transfer((Place){to.device, to.address + done}, place_on_host(buffer), part);
  }
  free(buffer);
  return error;
}

static Error *enqueue_between_devices(Stream *stream, const Transfer *rows) {
  for (size_t row = 0; row < rows->count; row++) {
    Place to = {rows->to.device, rows->to.address + row * rows->to_pitch};
    Place from = {rows->from.device, rows->from.address + row * rows->from_pitch};
    TRY(to.device->backend == from.device->backend
            ? stream_copy_on_device(stream, to.address, from.address, rows->size)
            : relay_through_host(to, from, rows->size));
  }
  return NULL;
}

Rows transfer_as_rows(const Transfer *rows, Direction direction) {
  const Place to = rows->to, from = rows->from;
  if (direction == TO_HOST)
    return (Rows){from.address, (void *)to.address, rows->size,
                  rows->count,  rows->from_pitch,   rows->to_pitch};
  return (Rows){to.address,  (void *)from.address, rows->size,
                rows->count, rows->to_pitch,       rows->from_pitch};
}

// `stream` is the driving device's, or NULL if both sides are on the host.
static Error *enqueue(Stream *stream, const Transfer *rows) {
  if (rows->to.device && rows->from.device) return enqueue_between_devices(stream, rows);
  Direction direction = rows->from.device ? TO_HOST : TO_DEVICE;
  const Rows sides = transfer_as_rows(rows, direction);
  if (stream) return stream_copy_rows(stream, direction, &sides);
  rows_copy_on_host(&sides, direction);
  return NULL;
}

static Place as_host_if_addressable(Place place) {
  if (place.device && place.device->info.host_addressable) place.device = NULL;
  return place;
}

static int number_of(const Device *device) { return device ? device->number : EVENT_HOST; }

EventRoutine transfer_describe(RoutineKind kind, const Transfer *rows, const ApiCall *call) {
  return (EventRoutine){kind,
                        *call,
                        number_of(rows->to.device),
                        number_of(rows->from.device),
                        rows->to.address,
                        rows->from.address,
                        rows->size * rows->count,
                        .is_strided = rows->count > 1};
}

static void begin(EventRoutine *routine, RoutineKind kind, const Transfer *rows,
                  const ApiCall *call) {
  routine->began = 0;
  if (!call || !event_has_listeners()) return;
  *routine = transfer_describe(kind, rows, call);
  event_begin_routine(routine);
}

// The stream is NULL if both sides are then on the host.
static Error *start(Transfer *rows, Stream **stream) {
  rows->to = as_host_if_addressable(rows->to);
  rows->from = as_host_if_addressable(rows->from);
  *stream = NULL;
  return driving_device(rows) ? stream_acquire(driving_device(rows), stream) : NULL;
}

static Error *finish(Stream *stream, Error *error, EventRoutine *routine) {
  if (stream) error = stream_drain_and_release(stream, error);
  event_end_routine(routine);
  return error;
}

Error *transfer_rows(const Transfer *given, const ApiCall *call) {
  Transfer rows = *given;
  Stream *stream;
  EventRoutine routine;
  TRY(start(&rows, &stream));
  begin(&routine, ROUTINE_COPY, given, call);
  return finish(stream, enqueue(stream, &rows), &routine);
}

Error *transfer_fill(Place to, uint8_t byte, size_t size, const ApiCall *call) {
  Transfer row = {to, .size = size, .count = 1};
  Stream *stream;
  EventRoutine routine;
  TRY(start(&row, &stream));
  begin(&routine, ROUTINE_FILL, &(Transfer){to, .size = size, .count = 1}, call);
  if (!stream) memset((void *)to.address, byte, size);
  return finish(stream, stream ? stream_fill(stream, to.address, (Bytes){&byte, 1}, size) : NULL,
                &routine);
}

// The address of the first element of the rectangle's `plane`-th set of rows.
static uintptr_t plane_address(const RectSide *side, size_t element_size, size_t rank,
                               const size_t *volume, size_t plane) {
  size_t offset = 0, step = element_size;
  for (size_t d = rank; d-- > 0;) {
    size_t index = side->offsets[d];
    if (d + 2 < rank) {
      index += plane % volume[d];
      plane /= volume[d];
    }
    offset += index * step;
    step *= side->dimensions[d];
  }
  return side->array.address + offset;
}

Error *transfer_rect(RectSide to, RectSide from, size_t element_size, size_t rank,
                     const size_t *volume, const ApiCall *call) {
  // Inner dimensions that are whole on both sides make longer elements.
  while (rank > 1 && volume[rank - 1] == to.dimensions[rank - 1] &&
         volume[rank - 1] == from.dimensions[rank - 1])
    element_size *= volume[--rank];

  Transfer rows = {
      .to = to.array,
      .from = from.array,
      .size = volume[rank - 1] * element_size,
      .count = rank > 1 ? volume[rank - 2] : 1,
      .to_pitch = to.dimensions[rank - 1] * element_size,
      .from_pitch = from.dimensions[rank - 1] * element_size,
  };
  size_t planes = 1;
  for (size_t d = 0; d + 2 < rank; d++) planes *= volume[d];

  Stream *stream;
  EventRoutine routine = {0};
  TRY(start(&rows, &stream));
  if (event_has_listeners()) {
    routine = transfer_describe(
        ROUTINE_COPY, &(Transfer){to.array, from.array, rows.size, rows.count * planes}, call);
    routine.is_strided = true;
    event_begin_routine(&routine);
  }
  Error *error = NULL;
  for (size_t plane = 0; !error && plane < planes; plane++) {
    rows.to.address = plane_address(&to, element_size, rank, volume, plane);
    rows.from.address = plane_address(&from, element_size, rank, volume, plane);
    error = enqueue(stream, &rows);
  }
  return finish(stream, error, &routine);
}
