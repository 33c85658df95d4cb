// The calls that Ferry's passes put around constructs: see wire/queueing.h.
#pragma once

#include <stdbool.h>

// Each construct calls it first. Returns whether the construct may leave its work queued.
bool queueing_take_leave(void);
