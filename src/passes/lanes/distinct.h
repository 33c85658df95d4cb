// The operands of a STEP_REQUIRE_DISTINCT, with a bit for each of the kernel's parameters.
#pragma once

#include <stdint.h>

typedef struct {
  uint64_t accessed, written;
} DistinctParameters;
