// The host's own processor as a device. Its memory is separate from the data that is mapped, so a
// wrong map clause gives the wrong answer here as it would on a GPU. Every operation has finished
// when it returns. A kernel is a function that starts its own threads.
#include "backend/cpu/call.h"
#include "backend/cpu/immediate.h"
#include "backend/host/loader.h"
#include "platform/worker.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

struct BackendStream {
  Worker *worker; // for kernels that need their own thread
};

static bool claims(const Image *image) { return image->kind == IMAGE_CPU; }

static Error *probe(int *count) {
  *count = HOST_DEVICE_COUNT;
  return NULL;
}

static Error *describe(int index, DeviceInfo *info) {
  *info = host_device_info();
  info->is_synchronous = info->host_addressable = true;
  snprintf(info->name, sizeof info->name, "CPU");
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

static Error *load(BackendDevice *device, const Image *image, BackendProgram **module) {
  return loader_open(image, (LoadedObject **)module);
}

static Error *unload(BackendDevice *device, BackendProgram *module) {
  loader_close((LoadedObject *)module);
  return NULL;
}

static Error *find_global(BackendDevice *device, BackendProgram *module, const char *name,
                          uintptr_t *address) {
  void *found;
  TRY(loader_find((LoadedObject *)module, name, &found));
  *address = (uintptr_t)found;
  return NULL;
}

static Error *find_kernel(BackendDevice *device, BackendProgram *module, const char *name,
                          BackendKernel **kernel, KernelInfo *info) {
  *info = (KernelInfo){0};
  return loader_find((LoadedObject *)module, name, (void **)kernel);
}

static Error *rebind_imports(BackendProgram *module, ImportFinder *find, const void *context) {
  return loader_rebind((LoadedObject *)module, find, context);
}

static Error *create_stream(BackendDevice *device, BackendStream **stream) {
  *stream = calloc(1, sizeof **stream);
  return *stream ? NULL : error_out_of_host_memory();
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

const Backend cpu_backend = {
    .name = "cpu",
    .vendor = "CPU device",
    .claims = claims,
    .open_libraries = call_prepare,
    .probe = probe,
    .describe = describe,
    .accept = accept,
    .open = open_device,
    .load = load,
    .unload = unload,
    .find_global = find_global,
    .find_kernel = find_kernel,
    .rebind_imports = rebind_imports,
    .create_stream = create_stream,
    .launch = launch,
    .allocate = host_allocate,
    .release = host_release,
    .page_lock = cpu_page_lock,
    .page_unlock = cpu_page_unlock,
    .is_page_locked = cpu_is_page_locked,
    .copy = cpu_copy,
    .copy_rows = cpu_copy_rows,
    .copy_on_device = cpu_copy_on_device,
    .fill = cpu_fill,
    .query = cpu_query,
    .wait = cpu_wait,
    .create_event = cpu_create_event,
    .record = cpu_record,
    .wait_for_event = cpu_wait_for_event,
};
