// Where an instrumented image keeps its branch counters. See wire/counters.h.
#pragma once

#include "image/image.h"

// A version of LLVM's raw profiles. Its data record starts as a CountedFunction does, up to and
// with the offset.
typedef struct {
  unsigned version;
  size_t record_size, counter_count_at;
  bool has_uniform_counters;
} RawFormat;

// A run of counters, and the functions that they belong to. The bytes are the image's.
typedef struct {
  Bytes functions, names;
  const RawFormat *layout; // of those functions
  const char *anchor;      // a symbol of the image
  int64_t offset;          // of the counters from the anchor, once loaded
  size_t size;
  // Function i's offset, plus this, plus i times the step, counts from the first counter.
  int64_t bias, bias_step;
} CounterBlock;

typedef VECTOR(CounterBlock) CounterBlocks;

// The format that the image's compiler writes, and the whole word of RAW_VERSION_SYMBOL.
MUST_USE Error *counters_format(const Image *image, const RawFormat **format,
                                uint64_t *version_word);

// Appends none for an image that is not instrumented.
MUST_USE Error *counters_find(const Image *image, CounterBlocks *blocks);
