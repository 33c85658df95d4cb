// A piece of work for a device, as plain data.
#pragma once

#include "runtime/stream/queue_event.h"
#include "runtime/stream/transfer.h"

typedef enum {
  COMMAND_COPY,   // reads and writes host memory in the stream's order
  COMMAND_UPLOAD, // `data` to `rows.to`
  COMMAND_FILL,   // `rows.size` bytes at `rows.to`, with `data` as the pattern
  COMMAND_LAUNCH, // with `data` as its packed arguments, unless the shape has `arguments`
  // Only a queue runs these.
  COMMAND_HOST_FUNCTION,
  COMMAND_RECORD,
  COMMAND_AWAIT,
} CommandKind;

typedef struct {
  CommandKind kind;
  ApiCall call;
  Bytes data; // the caller's, and needed only while the command is run or submitted
  union {
    Transfer rows;
    QueueEvent *event; // with a reference of the command's own
    struct {
      const Kernel *kernel;
      Launch shape; // it has passed grid_fit, where the device runs grids
    } launch;
    struct {
      void (*function)(void *argument);
      void *argument;
      // If not NULL, it is called in place of the function once earlier work has failed.
      void (*on_failure)(void *argument, const Error *failure);
    } host;
  };
} Command;

// Whether running it on a stream of `device` waits for that stream's earlier work.
bool command_blocks(const Command *command, const Device *device);
// Puts it on `stream`, which is `device`'s.
MUST_USE Error *command_run(const Command *command, Device *device, Stream *stream);
// Runs it to its end, on an open device.
MUST_USE Error *command_run_now(const Command *command, Device *device);
