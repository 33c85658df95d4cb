// A stream's insides, which stream.c and staging.c share.
#pragma once

#include "runtime/stream/timeline.h"

struct Stream {
  Device *device;
  BackendStream *handle;
  Stream *next_idle;
  bool is_busy;  // the stream may have unfinished work
  bool has_mail; // that work may call the host
  bool borrows;  // that work may read or write the program's memory on the host

  Timeline timeline;
  BackendEvent *awaited; // for a free wait, where the device has none of its own

  char *staging;
  size_t staging_size, staging_used;
  VECTOR(Rows) arrivals; // staged downloads, with `device` in the staging buffer
};

// Calls a stream operation of the stream's back end.
#define ON_STREAM(stream, operation, ...)                                                          \
  ((stream)->is_busy = !(stream)->device->info.is_synchronous,                                     \
   (stream)->device->backend->operation((stream)->device->handle, (stream)->handle, __VA_ARGS__))
