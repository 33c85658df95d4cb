// Launches that are held back from a stream for a moment, so that several can start as one graph.
// A batch belongs to the thread that has the stream, but any may flush it. It is never freed.
#pragma once

#include "runtime/device.h"

typedef struct Batch Batch;

// The device's back end has graphs.
MUST_USE Error *batch_create(Device *device, BackendStream *stream, Batch **batch);

// Whether the next function can take the launch, whose arguments are all 64-bit words.
bool batch_takes(const Launch *launch);
// It may first start those that are held.
MUST_USE Error *batch_add(Batch *batch, BackendKernel *kernel, const Launch *launch);
// Starts all that are held. Once a launch has failed, so does every flush.
MUST_USE Error *batch_flush(Batch *batch);
// The owner goes back to the program. If it stays away, another thread flushes the batch.
MUST_USE Error *batch_leave(Batch *batch);
