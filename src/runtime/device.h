// The machine's devices. A driver is opened when its devices are first asked for, and a device when
// it is first used. Neither is ever closed: other threads and exit handlers may still need them.
#pragma once

#include "backend/backend.h"
#include "platform/lock.h"

#include <stdatomic.h>

typedef struct Pool Pool;
typedef struct Stream Stream;
typedef struct ParallelCopy ParallelCopy;
typedef struct HostCallServer HostCallServer;

typedef struct {
  const Backend *backend;
  int index; // among its back end's devices
  DeviceInfo info;

  // Constant once device_open has succeeded.
  BackendDevice *handle;
  Pool *pool;
  ParallelCopy *parallel_copy;

  // For device code: see runtime/program/services.h and runtime/host_call/server.h.
  uintptr_t heap;
  HostCallServer *server; // set under the lock, before any kernel with a mailbox runs
  atomic_bool has_unflushed_mail;
  _Atomic(Error *) mail_error;

  Lock lock; // guards the rest
  atomic_bool is_open;
  Error *open_error;
  Stream *idle_streams;
} Device;

typedef struct {
  Device *items;
  size_t count;
} DeviceList;

// GPUs come first.
extern const Backend *const backends[];
extern const size_t backend_count;

// Each kind of image has one.
const Backend *backend_for_image(const Image *image);

// Call it before taking a lock under which the back end's devices are asked for.
void backend_open_libraries(const Backend *backend);
// These two are thread-safe, and give the same answer each time.
MUST_USE Error *devices_of_backend(const Backend *backend, DeviceList *devices);
MUST_USE Error *device_open(Device *device);
