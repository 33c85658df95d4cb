// The parts of events in words, for logs and reports.
#pragma once

#include "base/text.h"
#include "event/event.h"

// "target enter data"
const char *describe_construct(ConstructKind kind);
// "850 ns", "12.5 us", "3.21 s".
Text describe_duration(uint64_t nanoseconds);

static inline uint64_t volume_of(const uint32_t extents[3]) {
  return (uint64_t)extents[0] * extents[1] * extents[2];
}
