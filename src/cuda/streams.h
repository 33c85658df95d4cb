// The streams of CUDA and HIP programs. Each is one of the runtime's queues, whose address is its
// handle. A blocking stream is a queue that is tied to the device's default one.
#pragma once

#include "cuda/devices.h"
#include "runtime/stream/default_queue.h"

// The queue of a handle. Its device is open, and has no fault.
FerryCudaStatus cuda_find_queue(const char *call, FerryCudaStream stream, Queue **queue);
FerryCudaStatus cuda_submit(Queue *queue, const Command *command);
// Waits for all that a command would have to follow, if it were submitted now.
FerryCudaStatus cuda_wait_for_turn(const char *call, Queue *queue);
FerryCudaStatus cuda_wait_for_device(const char *call, const Device *device);
// Those that the program has created. Their work goes on.
void cuda_destroy_streams(const Device *device);
