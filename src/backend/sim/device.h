// One simulated GPU.
#pragma once

#include "backend/backend.h"
#include "backend/sim/driver.h"
#include "base/text.h"

// The first fault of a kernel, which ends all work on the device, as it does on a GPU.
typedef struct {
  atomic_bool has_happened;
  // The rest is under the lock of backend/sim/stream.c.
  Error *error;
  BackendKernel *handle;
  Text kernel;           // as messages name it
  BackendStream *stream; // that it ran on
  uint64_t position;     // in that stream
} SimFault;

struct BackendDevice {
  size_t stack_size;
  SimHeap heap;
  SimFault fault;
};
