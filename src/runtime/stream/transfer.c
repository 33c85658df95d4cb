#include "runtime/stream/transfer.h"

#include "runtime/stream/stream.h"

#include <string.h>

// Rows on both sides; a plain copy is one row.
typedef struct {
  Place to, from;
  size_t size, count, to_pitch, from_pitch;
} Block;

static Device *driving_device(const Block *block) {
  return block->to.device ? block->to.device : block->from.device;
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

static Error *enqueue_between_devices(Stream *stream, const Block *block) {
  for (size_t row = 0; row < block->count; row++) {
    Place to = {block->to.device, block->to.address + row * block->to_pitch};
    Place from = {block->from.device, block->from.address + row * block->from_pitch};
    TRY(to.device->backend == from.device->backend
            ? stream_copy_on_device(stream, to.address, from.address, block->size)
            : relay_through_host(to, from, block->size));
  }
  return NULL;
}

// `queue` is the driving device's, or NULL if both sides are on the host.
static Error *enqueue(Stream *stream, const Block *b) {
  if (b->to.device && b->from.device) return enqueue_between_devices(stream, b);
  if (b->from.device)
    return stream_copy_rows(stream, TO_HOST,
                            &(Rows){b->from.address, (void *)b->to.address, b->size, b->count,
                                    b->from_pitch, b->to_pitch});
  const Rows rows = {b->to.address, (void *)b->from.address, b->size, b->count, b->to_pitch,
                     b->from_pitch};
  if (stream) return stream_copy_rows(stream, TO_DEVICE, &rows);
  rows_copy_on_host(&rows, TO_DEVICE);
  return NULL;
}

static Place as_host_if_addressable(Place place) {
  if (place.device && place.device->info.host_addressable) place.device = NULL;
  return place;
}

Error *transfer(Place to, Place from, size_t size) {
  const Block block = {as_host_if_addressable(to), as_host_if_addressable(from), size, .count = 1};
  Device *device = driving_device(&block);
  if (!device) {
    memmove((void *)to.address, (void *)from.address, size);
    return NULL;
  }
  Stream *stream;
  TRY(stream_acquire(device, &stream));
  return stream_drain_and_release(stream, enqueue(stream, &block));
}

Error *transfer_fill(Place to, uint8_t byte, size_t size) {
  if (!to.device) {
    memset((void *)to.address, byte, size);
    return NULL;
  }
  Stream *stream;
  TRY(stream_acquire(to.device, &stream));
  return stream_drain_and_release(stream, stream_fill(stream, to.address, byte, size));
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
                     const size_t *volume) {
  // Inner dimensions that are whole on both sides make longer elements.
  while (rank > 1 && volume[rank - 1] == to.dimensions[rank - 1] &&
         volume[rank - 1] == from.dimensions[rank - 1])
    element_size *= volume[--rank];

  Block block = {
      .to = as_host_if_addressable(to.array),
      .from = as_host_if_addressable(from.array),
      .size = volume[rank - 1] * element_size,
      .count = rank > 1 ? volume[rank - 2] : 1,
      .to_pitch = to.dimensions[rank - 1] * element_size,
      .from_pitch = from.dimensions[rank - 1] * element_size,
  };
  size_t planes = 1;
  for (size_t d = 0; d + 2 < rank; d++) planes *= volume[d];

  Stream *stream = NULL;
  if (driving_device(&block)) TRY(stream_acquire(driving_device(&block), &stream));
  Error *error = NULL;
  for (size_t plane = 0; !error && plane < planes; plane++) {
    block.to.address = plane_address(&to, element_size, rank, volume, plane);
    block.from.address = plane_address(&from, element_size, rank, volume, plane);
    error = enqueue(stream, &block);
  }
  return stream ? stream_drain_and_release(stream, error) : error;
}
