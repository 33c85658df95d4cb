// A device's default queue is CUDA's legacy stream. Work on it follows all that the queues which
// are tied to it were given before, and theirs follows its own. OpenMP's work follows both. With no
// tied queue, none of this costs more than a branch. Thread-safe.
#pragma once

#include "runtime/stream/queue.h"

// Until it is created again, so the work that it has when it is destroyed still counts. Its device
// has a default queue.
void default_queue_tie(Queue *queue);
// Before any queue is given work.
MUST_USE Error *default_queue_order(Queue *queue);

// As queue_settle, queue_wait and queue_query, for the default queue and those tied to it. The
// second also waits for what other libraries have queued on the driver's default stream.
void default_queue_settle(const Device *device);
MUST_USE Error *default_queue_wait(const Device *device);
MUST_USE Error *default_queue_query(const Device *device, bool *is_finished);
