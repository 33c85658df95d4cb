// The host's own processor as a device. Its memory is separate from the data that is mapped, so a
// wrong map clause gives the wrong answer here as it would on a GPU. Every operation has finished
// when it returns. A kernel is a function that starts its own threads.
#include "backend/backend.h"
#include "backend/cpu/call.h"
#include "backend/cpu/loader.h"
#include "base/text.h"
#include "base/worker.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum { DEVICE_COUNT = 4 }; // as LLVM has, so that code for several devices can be tried

struct BackendStream {
  Worker *worker; // for kernels that need their own thread
};

static bool claims(const Image *image) { return image->kind == IMAGE_CPU; }

static Error *probe(int *count) {
  *count = DEVICE_COUNT;
  return call_prepare();
}

static uint64_t memory_and_swap(void) {
  struct sysinfo system;
  sysinfo(&system);
  return ((uint64_t)system.totalram + system.totalswap) * system.mem_unit;
}

static Error *describe(int index, DeviceInfo *info) {
  *info = (DeviceInfo){
      .name = "CPU",
      .memory_size = memory_and_swap(),
      .is_synchronous = true,
      .host_addressable = true,
      .shares_host_memory = true,
  };
  snprintf(info->arch, sizeof info->arch, "%s", image_host_arch());
  snprintf(info->uid, sizeof info->uid, "CPU-%d", index);
  return NULL;
}

static Error *accept(const DeviceInfo *info, const Image *image, unsigned *fit) {
  *fit = 0;
  if (strcmp(image->arch, info->arch) == 0) return NULL;
  return error_advise(error_new(ERROR_UNAVAILABLE, "this processor is %s", info->arch),
                      "rebuild on this machine with --for=cpu");
}

static Error *open_device(int index, const DeviceLimits *limits, BackendDevice **device) {
  *device = NULL;
  return NULL;
}

static Error *load(BackendDevice *device, const Image *image, BackendModule **module) {
  return loader_open(image, (LoadedObject **)module);
}

static Error *unload(BackendDevice *device, BackendModule *module) {
  loader_close((LoadedObject *)module);
  return NULL;
}

static Error *find_global(BackendDevice *device, BackendModule *module, const char *name,
                          uintptr_t *address) {
  void *found;
  TRY(loader_find((LoadedObject *)module, name, &found));
  *address = (uintptr_t)found;
  return NULL;
}

static Error *find_kernel(BackendDevice *device, BackendModule *module, const char *name,
                          BackendKernel **kernel, KernelInfo *info) {
  *info = (KernelInfo){0};
  return loader_find((LoadedObject *)module, name, (void **)kernel);
}

static Error *redirect_import(BackendModule *module, const char *name, void (*function)(void)) {
  return loader_redirect((LoadedObject *)module, name, function);
}

static Error *allocate(BackendDevice *device, MemoryKind kind, size_t size, uintptr_t *address) {
  // A system that overcommits would grant any size, and kill the process when it is used.
  uint64_t limit = memory_and_swap();
  void *memory;
  if (size > limit || posix_memalign(&memory, BACKEND_ALIGNMENT, size) != 0)
    return error_new(ERROR_OUT_OF_MEMORY, "out of memory: the machine has %s",
                     text_of_bytes(limit).chars);
  *address = (uintptr_t)memory;
  return NULL;
}

static Error *release(BackendDevice *device, MemoryKind kind, uintptr_t address) {
  free((void *)address);
  return NULL;
}

// No engine reads host memory behind the processor's back, so there is nothing to pin.
static Error *pin(BackendDevice *device, void *host, size_t size) { return NULL; }

static Error *unpin(BackendDevice *device, void *host) { return pin(device, host, 0); }

static bool is_pinned(BackendDevice *device, const void *host, size_t size) { return true; }

static Error *create_stream(BackendDevice *device, BackendStream **stream) {
  *stream = calloc(1, sizeof **stream);
  return *stream ? NULL : error_out_of_host_memory();
}

static Error *copy_on_device(BackendDevice *device, BackendStream *stream, uintptr_t to,
                             uintptr_t from, size_t size) {
  memmove((void *)to, (void *)from, size);
  return NULL;
}

static Error *copy(BackendDevice *device, BackendStream *stream, Direction direction,
                   uintptr_t address, void *host, size_t size) {
  if (direction == TO_DEVICE) return copy_on_device(device, stream, address, (uintptr_t)host, size);
  return copy_on_device(device, stream, (uintptr_t)host, address, size);
}

static Error *copy_rows(BackendDevice *device, BackendStream *stream, Direction direction,
                        const Rows *rows) {
  rows_copy_on_host(rows, direction);
  return NULL;
}

static Error *fill(BackendDevice *device, BackendStream *stream, uintptr_t address, uint8_t byte,
                   size_t size) {
  memset((void *)address, byte, size);
  return NULL;
}

typedef struct {
  BackendKernel *kernel;
  const Launch *launch;
  _Atomic(Error *) error;
} Call;

static void call_kernel(void *argument) {
  Call *call = argument;
  const Launch *launch = call->launch;
  void (*function)(void) = (void (*)(void))call->kernel;
  Error *error = launch->packed
                     ? call_with_packed_words(function, launch->packed, launch->packed_size)
                     : call_with_words(function, launch->arguments, launch->argument_count);
  if (error) error_free(atomic_exchange(&call->error, error));
}

static void make_call(void *argument) {
  const Launch *launch = ((Call *)argument)->launch;
  if (launch->enclose)
    launch->enclose(launch->enclose_context, &(KernelCall){call_kernel, argument});
  else
    call_kernel(argument);
}

static Error *launch(BackendDevice *device, BackendStream *stream, BackendKernel *kernel,
                     const Launch *shape) {
  Call call = {kernel, shape, NULL};
  if (shape->needs_own_thread) {
    TRY(worker_start(&stream->worker, make_call, &call));
    worker_finish(stream->worker);
  } else {
    make_call(&call);
  }
  return call.error;
}

static Error *query(BackendDevice *device, BackendStream *stream, bool *is_idle) {
  *is_idle = true;
  return NULL;
}

static Error *wait_for_stream(BackendDevice *device, BackendStream *stream) { return NULL; }

static Error *create_event(BackendDevice *device, BackendEvent **event) {
  *event = NULL;
  return NULL;
}

static Error *record(BackendDevice *device, BackendStream *stream, BackendEvent *event) {
  return NULL;
}

static Error *wait_for_event(BackendDevice *device, BackendEvent *event) { return NULL; }

const Backend cpu_backend = {
    .name = "cpu",
    .vendor = "CPU device",
    .claims = claims,
    .probe = probe,
    .describe = describe,
    .accept = accept,
    .open = open_device,
    .load = load,
    .unload = unload,
    .find_global = find_global,
    .find_kernel = find_kernel,
    .redirect_import = redirect_import,
    .allocate = allocate,
    .release = release,
    .pin = pin,
    .unpin = unpin,
    .is_pinned = is_pinned,
    .create_stream = create_stream,
    .copy = copy,
    .copy_rows = copy_rows,
    .copy_on_device = copy_on_device,
    .fill = fill,
    .launch = launch,
    .query = query,
    .wait = wait_for_stream,
    .create_event = create_event,
    .record = record,
    .wait_for_event = wait_for_event,
};
