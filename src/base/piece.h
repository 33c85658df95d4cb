// Data to be copied between the host and a device. The planner makes these; a stream moves them.
#pragma once

#include "base/util.h"

typedef struct {
  uintptr_t device;
  void *host;
  size_t size;
  bool in_same_allocation; // as the piece before it, and at a higher address
  // Moreover the device bytes between the two may be read or, for an upload, overwritten.
  bool joins_previous;
} Piece;

// `count` rows of `size` bytes; a pitch is the distance from the start of one row to the next.
typedef struct {
  uintptr_t device;
  void *host;
  size_t size, count;
  size_t device_pitch, host_pitch;
} Rows;

// A dimension along which a copy's rows repeat.
typedef struct {
  size_t count, to_pitch, from_pitch;
} Axis;

typedef enum { TO_DEVICE, TO_HOST } Direction;

// For rows whose `device` side the host can address.
void rows_copy_on_host(const Rows *rows, Direction direction);
