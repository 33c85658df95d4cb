#include "runtime/stream/stopwatch.h"

#include "base/clock.h"

// The two clocks drift apart, and CUDA tells a difference in only 24 bits.
enum { ANCHOR_LIFETIME_NANOSECONDS = 250000000 };

Error *stopwatch_start_round(Stopwatch *stopwatch) {
  const Device *device = stopwatch->device;
  Stamp *anchor = &stopwatch->anchor;
  stopwatch->used = 0;
  if (device->info.is_synchronous) return NULL;
  if (anchor->time && clock_now() - anchor->time < ANCHOR_LIFETIME_NANOSECONDS) return NULL;
  const Backend *backend = device->backend;
  if (!stopwatch->anchor_stream)
    TRY(backend->create_stream(device->handle, &stopwatch->anchor_stream));
  if (!anchor->event) TRY(backend->create_timed_event(device->handle, &anchor->event));
  TRY(backend->record(device->handle, stopwatch->anchor_stream, anchor->event));
  TRY(backend->wait(device->handle, stopwatch->anchor_stream));
  anchor->time = clock_now();
  return NULL;
}

static Error *add_stamp(Stopwatch *stopwatch) {
  const Device *device = stopwatch->device;
  Stamp stamp = {0};
  TRY(VECTOR_RESERVE(&stopwatch->stamps, 1));
  if (!device->info.is_synchronous)
    TRY(device->backend->create_timed_event(device->handle, &stamp.event));
  VECTOR_PUT(&stopwatch->stamps, stamp);
  return NULL;
}

Error *stopwatch_stamp_on_host(Stopwatch *stopwatch, size_t *index) {
  if (stopwatch->used == stopwatch->stamps.count) TRY(add_stamp(stopwatch));
  *index = stopwatch->used++;
  stopwatch->stamps.items[*index].is_on_device = false;
  stopwatch->stamps.items[*index].time = clock_now();
  return NULL;
}

Error *stopwatch_stamp(Stopwatch *stopwatch, size_t *index) {
  const Device *device = stopwatch->device;
  TRY(stopwatch_stamp_on_host(stopwatch, index));
  if (device->info.is_synchronous) return NULL;
  stopwatch->stamps.items[*index].is_on_device = true;
  return device->backend->record(device->handle, stopwatch->stream,
                                 stopwatch->stamps.items[*index].event);
}

// The end of a lone kernel that the host waited for is as good as the anchor, and saves a question.
static Error *read_lone_pair(const Device *device, Stamp stamps[3]) {
  uint64_t gap;
  TRY(device->backend->time_between(device->handle, stamps[0].event, stamps[1].event, &gap));
  stamps[1].time = stamps[2].time;
  stamps[0].time = stamps[1].time - gap;
  return NULL;
}

Error *stopwatch_read(Stopwatch *stopwatch, bool was_waiting) {
  const Device *device = stopwatch->device;
  if (was_waiting && stopwatch->used == 3 && stopwatch->stamps.items->is_on_device)
    return read_lone_pair(device, stopwatch->stamps.items);
  const Stamp *known = &stopwatch->anchor;
  for (size_t i = 0; i < stopwatch->used; i++) {
    Stamp *stamp = &stopwatch->stamps.items[i];
    if (stamp->is_on_device) {
      uint64_t gap;
      TRY(device->backend->time_between(device->handle, known->event, stamp->event, &gap));
      stamp->time = known->time + gap;
      known = stamp;
    } else if (i) {
      stamp->time = MAX(stamp->time, stamp[-1].time);
    }
  }
  return NULL;
}
