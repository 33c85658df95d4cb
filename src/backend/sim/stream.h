// The simulators' streams and events. Each stream runs by itself, but puts its work off for a
// moment, so that a program which does not wait for a result does not get it. A thread that waits
// does the work itself, so that one which does wait loses no time.
//
// Thread-safe. One lock guards all streams, and is not held while a command runs.
#pragma once

#include "backend/host/host_device.h"
#include "backend/sim/device.h"

#include <sys/queue.h>

// The first member of a block from malloc, whose rest says what to do.
typedef struct SimCommand {
  Error *(*run)(struct SimCommand *command); // an error is the device's fault
  const char *kernel_name; // if it is a kernel; only those fail, and any other can be run twice
  BackendKernel *kernel;

  uint64_t serial; // among all streams' commands
  STAILQ_ENTRY(SimCommand) in_stream;
} SimCommand;

// Takes `command` over.
MUST_USE Error *sim_submit(BackendStream *stream, SimCommand *command);
// Waits for all that has been submitted to the device so far.
void sim_wait_for_device(const BackendDevice *device);

HOST_OPERATION(create_stream, sim_create_stream);
HOST_OPERATION(query, sim_query);
HOST_OPERATION(wait, sim_wait);

// The place in a stream after so many commands. With no stream, it has been reached.
typedef struct {
  BackendStream *stream;
  uint64_t position;
} SimPoint;

bool sim_is_idle(const BackendStream *stream);
SimPoint sim_end_of(BackendStream *stream);
// These two report the fault of the point's device.
MUST_USE Error *sim_query_point(SimPoint point, bool *is_reached);
MUST_USE Error *sim_wait_for_point(SimPoint point);
