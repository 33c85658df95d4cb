// Large copies between a device and ordinary host memory. A driver moves such memory through one
// page-locked buffer on one thread, at a fraction of the link's speed; this uses several of each.
#pragma once

#include "backend/backend.h"

// Below this, waking the threads costs more than they save.
#define PIPELINE_SMALLEST_COPY (16 * MIB)

typedef struct Pipeline Pipeline;

// Threads and buffers come with the first copy.
MUST_USE Error *pipeline_create(const Backend *backend, BackendDevice *device, Pipeline **pipeline);
// Returns when the data has arrived. It is not ordered after any stream. Callers take turns.
MUST_USE Error *pipeline_copy(Pipeline *pipeline, Direction direction, const Piece *piece);
