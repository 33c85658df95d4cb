// The state machine: workers wait for the parallel regions that their team's main thread meets.
#pragma once

#include "device/context.h"

// `captures` is a struct of the region's arguments.
typedef void Region(void *captures);

// For the main thread. The team is the one that `context` describes.
void workers_run(Region *region, const void *captures, size_t size, Context context);
