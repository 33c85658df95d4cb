// Where an instrumented image keeps its branch counters. See wire/counters.h.
#pragma once

#include "image/image.h"

// A run of counters, and the functions that they belong to. The bytes are the image's.
typedef struct {
  Bytes functions, names;
  const char *anchor; // a symbol of the image
  int64_t offset;     // of the counters from the anchor, once loaded
  size_t size;
  // Function i's offset, plus this, plus i times the step, counts from the first counter.
  int64_t bias, bias_step;
} CounterBlock;

typedef VECTOR(CounterBlock) CounterBlocks;

// Appends none for an image that is not instrumented.
MUST_USE Error *counters_find(const Image *image, CounterBlocks *blocks);
