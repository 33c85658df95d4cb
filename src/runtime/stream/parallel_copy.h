// Large copies between a device and ordinary host memory. A driver moves such memory through one
// page-locked buffer on one thread, at a fraction of the link's speed; this uses several of each.
#pragma once

#include "backend/backend.h"

typedef struct ParallelCopy ParallelCopy;

// Threads and buffers come with the first copy.
MUST_USE Error *parallel_copy_create(const Backend *backend, BackendDevice *device,
                                     ParallelCopy **copy);
// Whether a copy that is about to be made had better be one of these.
bool parallel_copy_suits(ParallelCopy *copy, size_t size);
// Returns when the data has arrived. It is not ordered after any stream. Callers take turns.
MUST_USE Error *parallel_copy_run(ParallelCopy *copy, Direction direction, const Piece *piece);
