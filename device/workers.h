// A generic kernel's workers, which wait for the parallel regions that its main thread meets.
#pragma once

#include "device/context.h"

// The compiler's wrapper of a region, which fetches the arguments itself. Under OpenMPOpt's own
// state machine it is only a token, and must not be called.
typedef void RegionWrapper(int16_t level, uint32_t thread);

// For a worker: returns when the kernel ends.
void workers_serve(void);

// For the main thread. The team is the one that `context` describes.
void workers_run(RegionWrapper *wrapper, Context context, void **arguments, size_t count);
void workers_dismiss(void);
