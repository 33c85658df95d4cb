// The API's queues and events are the runtime's, under other names.
#pragma once

#include "offload_api/device.h"
#include "runtime/stream/queue.h"

// Fails if the queue has been destroyed, until its handle is given out again.
MUST_USE ol_result_t ol_check_queue(ol_queue_handle_t queue);

static inline Queue *ol_queue(ol_queue_handle_t queue) { return (Queue *)queue; }

static inline ol_device_handle_t ol_device_of_queue(ol_queue_handle_t queue) {
  return queue_owner(ol_queue(queue));
}

// With no queue it runs to its end, on the open `device`.
MUST_USE ol_result_t ol_submit(ol_queue_handle_t queue, Device *device, const Command *command);
