// Copies that have finished when they return, between the host and open devices in any pairing.
// A NULL device is the host.
#pragma once

#include "runtime/device.h"

typedef struct {
  Device *device;
  uintptr_t address;
} Place;

MUST_USE Error *transfer(Place to, Place from, size_t size);
MUST_USE Error *transfer_fill(Place to, uint8_t byte, size_t size);

static inline Place place_on_host(const void *address) { return (Place){NULL, (uintptr_t)address}; }

// One side of a rectangular copy, in a row-major array. Sizes are in elements.
typedef struct {
  Place array;
  const size_t *offsets, *dimensions;
} RectSide;

// `rank` is at least 1, and the rectangle lies inside both arrays.
MUST_USE Error *transfer_rect(RectSide to, RectSide from, size_t element_size, size_t rank,
                              const size_t *volume);
