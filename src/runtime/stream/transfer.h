// Copies that have finished when they return, between the host and open devices in any pairing.
// A NULL device is the host. Observers hear of those that have a `call`.
#pragma once

#include "runtime/device.h"

typedef struct {
  Device *device;
  uintptr_t address;
} Place;

static inline Place place_on_host(const void *address) { return (Place){NULL, (uintptr_t)address}; }

// `count` rows of `size` bytes; a plain copy is one row, and needs no pitches.
typedef struct {
  Place to, from;
  size_t size, count, to_pitch, from_pitch;
} Transfer;

// A further dimension, along which the rows repeat.
typedef struct {
  size_t count, to_pitch, from_pitch;
} Axis;

MUST_USE Error *transfer_rect(const Transfer *rows, const Axis *axes, size_t axis_count,
                              const ApiCall *call);
MUST_USE Error *transfer_fill(Place to, uint8_t byte, size_t size, const ApiCall *call);

MUST_USE static inline Error *transfer_rows(const Transfer *rows, const ApiCall *call) {
  return transfer_rect(rows, NULL, 0, call);
}

// For the runtime's own copies.
MUST_USE static inline Error *transfer(Place to, Place from, size_t size) {
  return transfer_rows(&(Transfer){to, from, size, .count = 1}, NULL);
}

// The same rows as a stream takes them, when the side that `direction` starts or ends at is the
// host.
Rows transfer_as_rows(const Transfer *rows, Direction direction);
// What observers hear of it. A fill has no `from`.
EventRoutine transfer_describe(RoutineKind kind, const Transfer *rows, const ApiCall *call);
