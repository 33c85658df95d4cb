// A stream's insides, which stream.c and staging.c share.
#pragma once

#include "runtime/batch/batch.h"
#include "runtime/stream/timeline.h"

struct Stream {
  Device *device;
  BackendStream *handle;
  Stream *next_idle;
  bool is_busy;  // the stream may have unfinished work
  bool has_mail; // that work may call the host
  bool borrows;  // that work may read or write the program's memory on the host

  _Atomic(Batch *) batch; // NULL until a launch is held
  bool may_hold, has_held;

  Timeline timeline;
  BackendEvent *awaited; // for a free wait, where the device has none of its own

  char *staging;
  size_t staging_size, staging_used;
  VECTOR(Rows) arrivals; // staged downloads, with `device` in the staging buffer
};

MUST_USE Error *stream_launch_or_hold(Stream *stream, BackendKernel *kernel, const Launch *launch);

// Calls a stream operation of the stream's back end, after the launches that are held.
#define ON_STREAM(stream, operation, ...)                                                          \
  ((stream)->is_busy = !(stream)->device->info.is_synchronous,                                     \
   stream_flush(stream)                                                                            \
       ?: (stream)->device->backend->operation((stream)->device->handle, (stream)->handle,         \
                                               __VA_ARGS__))
