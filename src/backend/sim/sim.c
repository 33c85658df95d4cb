// The simulators: GPU code that src/ir has compiled for the host, run as grids of teams. Their
// loader is the CPU device's. See docs/simulator.md.
#include "backend/host/loader.h"
#include "backend/sim/addresses.h"
#include "backend/sim/copy.h"
#include "backend/sim/event.h"
#include "backend/sim/graph.h"
#include "backend/sim/launch.h"
#include "backend/sim/stream.h"
#include "backend/sim/team.h"
#include "base/options.h"
#include "platform/lock.h"
#include "wire/services.h"

#include <stdio.h>
#include <string.h>

enum {
  // A small GPU, so that the grids which Ferry chooses are small too.
  COMPUTE_UNITS = 4,
  THREADS_PER_UNIT = 2048,
  TEAMS_PER_UNIT = 32,
  // The host's frames are larger than a GPU's, and its C library needs room as well.
  LEAST_STACK = 64 * KIB,
  FRAME_GROWTH = 4,
  MOST_PACKED_SIZE = 32 * KIB,
};

struct BackendKernel {
  const BackendProgram *module;
  const SimKernel *kernel;
  char name[];
};

struct BackendProgram {
  LoadedObject *object;
  const SimImage *image;
  Extent extent;
  bool has_own_heap;
  VECTOR(BackendKernel *) kernels; // under the lock
  Lock lock;
};

static bool claims_32(const Image *image) {
  return image->kind == IMAGE_SIMULATED && strcmp(image->arch, "sim") == 0;
}

static bool claims_64(const Image *image) {
  return image->kind == IMAGE_SIMULATED && !claims_32(image);
}

static Error *probe(int *count) {
  *count = HOST_DEVICE_COUNT;
  return NULL;
}

static Error *describe(int index, unsigned lanes, DeviceInfo *info) {
  bool is_amd = lanes == 64;
  *info = host_device_info();
  info->runs_grids = info->waits_freely = true;
  info->compute_units = COMPUTE_UNITS;
  info->warp_size = lanes;
  info->max_team_size = SIM_MOST_THREADS;
  info->max_threads_per_unit = THREADS_PER_UNIT;
  info->max_teams[0] = INT32_MAX;
  info->max_teams[1] = info->max_teams[2] = UINT16_MAX;
  info->max_threads[2] = is_amd ? 0 : 64;
  info->max_shared_size = is_amd ? 64 * KIB : 227 * KIB;
  info->max_pitch = INT32_MAX;
  info->clock_hertz = 1000000000;
  snprintf(info->name, sizeof info->name, "simulated %s GPU", is_amd ? "AMD" : "NVIDIA");
  snprintf(info->arch, sizeof info->arch, is_amd ? "sim64" : "sim");
  snprintf(info->uid, sizeof info->uid, "%s-%d", is_amd ? "SIM64" : "SIM", index);
  return NULL;
}

static Error *describe_32(int index, DeviceInfo *info) { return describe(index, 32, info); }
static Error *describe_64(int index, DeviceInfo *info) { return describe(index, 64, info); }

static Error *accept(const DeviceInfo *info, const Image *image, unsigned *fit) {
  *fit = 0;
  if (image->simulated.version != SIM_VERSION)
    return error_advise(error_new(ERROR_UNAVAILABLE, "it is for another release of the simulator"),
                        "link the program again");
  if (strcmp(image->simulated.host, image_host_arch()) == 0) return NULL;
  return error_advise(error_new(ERROR_UNAVAILABLE, "this processor is %s", image_host_arch()),
                      "rebuild on this machine with --for=%s", info->arch);
}

static Error *open_device(int index, const DeviceLimits *limits, BackendDevice **device) {
  if (!(*device = calloc(1, sizeof **device))) return error_out_of_host_memory();
  (*device)->stack_size = MIN(limits->stack_size, FIBER_LARGEST_STACK);
  (*device)->heap.size = limits->heap_size ? MIN(limits->heap_size, SIZE_MAX / 2) : USUAL_HEAP_SIZE;
  return NULL;
}

static Error *unload(BackendDevice *device, BackendProgram *module) {
  sim_wait_for_device(device);
  if (module->object) loader_close(module->object);
  FOR_EACH (kernel, &module->kernels) free(*kernel);
  VECTOR_FREE(&module->kernels);
  lock_destroy(&module->lock);
  free(module);
  return NULL;
}

// An image whose kernels ask nothing of the GPU has no place for the scheduler's operations.
static Error *connect(const Image *image, BackendProgram *module) {
  TRY(loader_open(image, &module->object));
  TRY(loader_find(module->object, SIM_IMAGE_SYMBOL, (void **)&module->image));
  module->extent = segment_extent_of_file((uintptr_t)module->image);
  module->has_own_heap = image_find_symbol(image, HEAP_MARK);
  if (!image_find_symbol(image, SIM_HOST_SYMBOL)) return NULL;
  SimHost *host;
  TRY(loader_find(module->object, SIM_HOST_SYMBOL, (void **)&host));
  *host = team_operations();
  return NULL;
}

static Error *load(BackendDevice *device, const Image *image, BackendProgram **loaded) {
  BackendProgram *module = calloc(1, sizeof *module);
  if (!module) return error_out_of_host_memory();
  module->lock = (Lock)LOCK(SIM_PROGRAM);
  Error *error = connect(image, module);
  if (error) return error_first(error, unload(device, module));
  *loaded = module;
  return NULL;
}

static Error *find_global(BackendDevice *device, BackendProgram *module, const char *name,
                          uintptr_t *address) {
  TRY(loader_find(module->object, name, (void **)address));
  *address += SIM_DEVICE_TAG;
  return NULL;
}

static Error *find_record(const BackendProgram *module, const char *name,
                          const SimKernel **record) {
  char *symbol;
  if (asprintf(&symbol, "%s" SIM_KERNEL_SUFFIX, name) < 0) return error_out_of_host_memory();
  Error *error = loader_find(module->object, symbol, (void **)record);
  free(symbol);
  if (!error) return NULL;
  error_free(error);
  return error_new(ERROR_INVALID, "%s is not a kernel", name);
}

static Error *find_kernel(BackendDevice *device, BackendProgram *module, const char *name,
                          BackendKernel **kernel, KernelInfo *info) {
  const SimKernel *record = NULL;
  TRY(find_record(module, name, &record));
  *info =
      (KernelInfo){.max_team_size = record->most_threads ? record->most_threads : SIM_MOST_THREADS,
                   .shared_size = record->shared_size,
                   .local_size = record->local_size};
  HOLD(&module->lock);
  TRY(VECTOR_RESERVE(&module->kernels, 1));
  if (!(*kernel = malloc(sizeof **kernel + strlen(name) + 1))) return error_out_of_host_memory();
  **kernel = (BackendKernel){module, record};
  memcpy((*kernel)->name, name, strlen(name) + 1);
  VECTOR_PUT(&module->kernels, *kernel);
  return NULL;
}

static Error *resident_teams(BackendDevice *device, BackendKernel *kernel, unsigned team_size,
                             size_t shared_size, unsigned *teams) {
  *teams = MIN(TEAMS_PER_UNIT, THREADS_PER_UNIT / team_size);
  return NULL;
}

static Error *list_parameters(const Image *image, const char *name, BackendKernel *kernel,
                              Parameters *parameters) {
  const SimKernel *record = kernel->kernel;
  for (uint32_t i = 0; i < record->parameter_count; i++)
    TRY(VECTOR_PUSH(parameters,
                    (Parameter){record->parameters[i].offset, record->parameters[i].size}));
  return NULL;
}

// As with NVIDIA's driver, memory goes only once the device has done its work.
static Error *release(BackendDevice *device, MemoryKind kind, uintptr_t address) {
  sim_wait_for_device(device);
  return sim_release(device, kind, address);
}

static Error *page_unlock(BackendDevice *device, void *host) {
  sim_wait_for_device(device);
  return sim_page_unlock(device, host);
}

static Error *check_launch(const SimKernel *kernel, const Launch *launch) {
  uint64_t threads = (uint64_t)launch->threads[0] * launch->threads[1] * launch->threads[2];
  uint32_t most = kernel->most_threads ? kernel->most_threads : SIM_MOST_THREADS;
  if (!threads || threads > MIN(most, SIM_MOST_THREADS))
    return error_new(ERROR_INVALID, "its teams have %zu threads, and may have 1 to %u",
                     (size_t)threads, most);
  if (kernel->packed_size > MOST_PACKED_SIZE)
    return error_advise(error_new(ERROR_INVALID, "its arguments take %u bytes, and the limit is %d",
                                  kernel->packed_size, MOST_PACKED_SIZE),
                        "gather its variables in a struct");
  if (launch->packed ? launch->packed_size >= kernel->packed_size
                     : launch->argument_count >= kernel->parameter_count)
    return NULL;
  return error_new(ERROR_INVALID, "it has %u parameters, and gets fewer", kernel->parameter_count);
}

static void pack(const SimKernel *kernel, const Launch *launch, char *packed) {
  if (launch->packed) memcpy(packed, launch->packed, kernel->packed_size);
  for (uint32_t i = 0; !launch->packed && i < kernel->parameter_count; i++)
    memcpy(packed + kernel->parameters[i].offset, launch->arguments[i], kernel->parameters[i].size);
}

static SimGrid grid_of(const Launch *launch) {
  SimGrid grid = {.dynamic_shared_size = launch->shared_size};
  for (int d = 0; d < 3; d++) {
    grid.teams[d] = grid.hidden.group_count[d] = launch->teams[d];
    grid.threads[d] = launch->threads[d];
    grid.packet.group_size[d] = grid.hidden.group_size[d] = (uint16_t)launch->threads[d];
    grid.packet.grid_size[d] = launch->teams[d] * launch->threads[d];
  }
  return grid;
}

typedef struct {
  SimCommand command;
  SimJob job;
  size_t stack_size;
  char arguments[]; // with room to align them
} QueuedKernel;

static Error *run_kernel(SimCommand *command) {
  const QueuedKernel *queued = CONTAINER_OF(command, QueuedKernel, command);
  return launch_run(&queued->job, queued->stack_size);
}

static SimJob job_of(BackendDevice *device, const BackendKernel *handle, const Launch *shape) {
  return (SimJob){
      .image = handle->module->image,
      .image_extent = handle->module->extent,
      .kernel = handle->kernel,
      .grid = grid_of(shape),
      .team_size = shape->threads[0] * shape->threads[1] * shape->threads[2],
      .seed = options.sim_seed,
      .is_cancelled = &device->fault.has_happened,
      .heap = &device->heap,
      .has_own_heap = handle->module->has_own_heap,
  };
}

static Error *launch(BackendDevice *device, BackendStream *stream, BackendKernel *handle,
                     const Launch *shape) {
  const SimKernel *kernel = handle->kernel;
  TRY(check_launch(kernel, shape));
  QueuedKernel *queued = malloc(sizeof *queued + BACKEND_ALIGNMENT + kernel->packed_size);
  if (!queued) return error_out_of_host_memory();
  *queued = (QueuedKernel){{run_kernel, handle->name, handle},
                           job_of(device, handle, shape),
                           LEAST_STACK + kernel->local_size + FRAME_GROWTH * device->stack_size};
  char *packed = (char *)align_up((uintptr_t)queued->arguments, BACKEND_ALIGNMENT);
  pack(kernel, shape, packed);
  queued->job.packed = packed;
  return sim_submit(stream, &queued->command);
}

static Error *launch_graph(BackendDevice *device, BackendStream *stream, BackendGraph *graph) {
  size_t count;
  const GraphNode *nodes = sim_graph_nodes(graph, &count);
  for (size_t i = 0; i < count; i++) TRY(launch(device, stream, nodes[i].kernel, &nodes[i].launch));
  return NULL;
}

static Error *fault_in(BackendDevice *device, BackendKernel *kernel) {
  const SimFault *fault = &device->fault;
  return fault->has_happened && fault->handle == kernel ? error_copy(fault->error) : NULL;
}

#define SIMULATOR_OPERATIONS                                                                       \
  .probe = probe, .accept = accept, .open = open_device, .load = load, .unload = unload,           \
  .find_global = find_global, .find_kernel = find_kernel, .resident_teams = resident_teams,        \
  .list_parameters = list_parameters, .allocate = sim_allocate, .release = release,                \
  .page_lock = sim_page_lock, .page_unlock = page_unlock, .is_page_locked = sim_is_page_locked,    \
  .share_host_memory = sim_share_host_memory, .create_stream = sim_create_stream,                  \
  .copy = sim_copy, .copy_rows = sim_copy_rows, .copy_on_device = sim_copy_on_device,              \
  .fill = sim_fill, .launch = launch, .query = sim_query, .wait = sim_wait,                        \
  .create_event = sim_create_event, .record = sim_record, .wait_for_event = sim_wait_for_event,    \
  .query_event = sim_query_event, .order_after = sim_order_after,                                  \
  .create_timed_event = sim_create_timed_event, .time_between = sim_time_between,                  \
  .fault_in = fault_in, .create_graph = sim_create_graph, .update_graph = sim_update_graph,        \
  .launch_graph = launch_graph, .destroy_graph = sim_destroy_graph

const Backend sim_backend = {
    .name = "sim",
    .vendor = "simulated NVIDIA GPU",
    .claims = claims_32,
    .describe = describe_32,
    SIMULATOR_OPERATIONS,
};

const Backend sim64_backend = {
    .name = "sim64",
    .vendor = "simulated AMD GPU",
    .claims = claims_64,
    .describe = describe_64,
    SIMULATOR_OPERATIONS,
};
