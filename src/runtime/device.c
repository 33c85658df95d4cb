#include "runtime/device.h"

#include "base/options.h"
#include "platform/fork.h"
#include "platform/linker.h"
#include "runtime/memory/pool.h"
#include "runtime/stream/parallel_copy.h"

const Backend *const backends[] = {&cuda_backend, &hsa_backend, &sim_backend, &sim64_backend,
                                   &cpu_backend};
const size_t backend_count = COUNT_OF(backends);

typedef struct {
  atomic_bool has_libraries;
  bool is_done;
  Error *error;
  DeviceList devices;
} Probe;

static Lock probe_lock = LOCK(DRIVER_START);
static Probe probes[COUNT_OF(backends)];

const Backend *backend_for_image(const Image *image) {
  size_t i = 0;
  while (i < backend_count - 1 && !backends[i]->claims(image)) i++;
  return backends[i];
}

// Under cuda-gdb the driver forks while it starts, to run the debugger's agent.
static Error *start_driver(const Backend *backend, int *device_count) {
  fork_exempt(true);
  Error *error = backend->probe(device_count);
  fork_exempt(false);
  return error;
}

static Error *find_devices(const Backend *backend, DeviceList *found) {
  int count;
  TRY(start_driver(backend, &count));
  Device *devices = calloc((size_t)count, sizeof *devices);
  if (!devices) return error_out_of_host_memory();
  for (int i = 0; i < count; i++) {
    devices[i] = (Device){.backend = backend, .index = i, .lock = LOCK(DEVICE)};
    Error *error = backend->describe(i, &devices[i].info);
    if (error) {
      free(devices);
      return error;
    }
  }
  *found = (DeviceList){devices, (size_t)count};
  return NULL;
}

static Probe *probe_of(const Backend *backend) {
  size_t index = 0;
  while (index < backend_count - 1 && backends[index] != backend) index++;
  return &probes[index];
}

static void open_libraries(void *argument) {
  const Backend *backend = argument;
  if (backend->open_libraries) probe_of(backend)->error = backend->open_libraries();
}

void backend_open_libraries(const Backend *backend) {
  linker_once(&probe_of(backend)->has_libraries, open_libraries, (void *)backend);
}

Error *devices_of_backend(const Backend *backend, DeviceList *devices) {
  Probe *probe = probe_of(backend);
  backend_open_libraries(backend);
  HOLD(&probe_lock);
  if (!probe->is_done && !probe->error) probe->error = find_devices(backend, &probe->devices);
  probe->is_done = true;
  *devices = probe->devices;
  return error_copy(probe->error);
}

static Error *start(Device *device) {
  const DeviceLimits limits = {options.heap_size, options.stack_size};
  TRY(device->backend->open(device->index, &limits, &device->handle));
  TRY(pool_create(device->backend, device->handle, options.pool_limit, &device->pool));
  return parallel_copy_create(device->backend, device->handle, &device->parallel_copy);
}

Error *device_open(Device *device) {
  if (device->is_open) return NULL;
  HOLD(&device->lock);
  if (!device->is_open && !device->open_error) {
    device->open_error = start(device);
    device->is_open = !device->open_error;
  }
  return error_copy(device->open_error);
}
