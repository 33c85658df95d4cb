// olLaunchKernel and olCalculateOptimalOccupancy.
#include "offload_api/implementation.h"
#include "offload_api/program.h"
#include "offload_api/queue.h"
#include "openmp/libomp/libomp.h"
#include "runtime/program/grid.h"

static ol_result_t check_kernel(ol_device_handle_t device, ol_symbol_handle_t symbol) {
  REFUSE_IF(symbol->kind != OL_SYMBOL_KIND_KERNEL, OL_ERRC_SYMBOL_KIND,
            "the symbol is a variable, not a kernel");
  REFUSE_IF(symbol->device != device, OL_ERRC_INVALID_DEVICE,
            "the kernel's program is on another device");
  return OL_SUCCESS;
}

ol_result_t ol_calculate_optimal_occupancy(ol_device_handle_t device, ol_symbol_handle_t symbol,
                                           size_t shared_size, size_t *group_size) {
  OL_TRY(check_kernel(device, symbol));
  unsigned size = 1;
  if (device->core->info.runs_grids)
    OL_TRY(
        result_blaming(OL_ERRC_INVALID_SIZE,
                       grid_fullest_team_size(device->core, &symbol->kernel, shared_size, &size)));
  *group_size = size;
  return OL_SUCCESS;
}

static void read_axes(ol_dimensions_t given, size_t dimensions, uint32_t axes[3]) {
  axes[0] = given.x;
  axes[1] = given.y || dimensions > 1 ? given.y : 1;
  axes[2] = given.z || dimensions > 2 ? given.z : 1;
}

// The caller's struct may end in padding, which a driver would take for one argument too many.
static Error *fit_to_grid(ol_symbol_handle_t symbol, size_t shared_size, Command *command) {
  if (command->data.size < symbol->size)
    return error_new(ERROR_INVALID, "its parameters take %zu bytes, and ArgumentsSize is %zu",
                     symbol->size, command->data.size);
  command->data.size = symbol->size;
  return grid_fit(symbol->device->core, &symbol->kernel, shared_size, &command->launch.shape);
}

static Error *launch(Stream *queue, const Command *command) {
  ol_symbol_handle_t symbol = command->launch.symbol;
  Launch shape = command->launch.shape;
  shape.packed = command->data.size ? command->data.data : NULL;
  shape.packed_size = command->data.size;
  // A function that starts OpenMP teams must not be called inside one.
  shape.needs_own_thread = !symbol->device->core->info.runs_grids && omp_get_level() > 0;
  Error *error = stream_launch(queue, &symbol->kernel, &shape);
  return UNLIKELY(error) ? error_wrap(error, "kernel %s", symbol->name) : NULL;
}

static bool has_empty_axis(const Launch *shape) {
  for (int axis = 0; axis < 3; axis++)
    if (!shape->teams[axis] || !shape->threads[axis]) return true;
  return false;
}

ol_result_t ol_launch_kernel(ol_queue_handle_t queue, ol_device_handle_t device,
                             ol_symbol_handle_t symbol, const void *arguments, size_t argument_size,
                             const ol_kernel_launch_size_args_t *size) {
  if (queue) OL_TRY(ol_check_queue(queue));
  REFUSE_IF(queue && ol_device_of_queue(queue) != device, OL_ERRC_INVALID_DEVICE,
            "the queue is another device's");
  OL_TRY(check_kernel(device, symbol));
  REFUSE_IF(size->Dimensions > 3, OL_ERRC_INVALID_SIZE, "a launch has at most 3 dimensions");

  Command command = {launch, .is_launch = true, .data = {arguments, argument_size},
                     .launch.symbol = symbol};
  read_axes(size->NumGroups, size->Dimensions, command.launch.shape.teams);
  read_axes(size->GroupSize, size->Dimensions, command.launch.shape.threads);
  REFUSE_IF(has_empty_axis(&command.launch.shape), OL_ERRC_INVALID_SIZE,
            "a launch needs at least one group and one thread along each of its dimensions");
  Error *error =
      device->core->info.runs_grids ? fit_to_grid(symbol, size->DynSharedMemory, &command) : NULL;
  if (error)
    return result_blaming(OL_ERRC_INVALID_SIZE, error_wrap(error, "kernel %s", symbol->name));
  return queue ? ol_submit(queue, &command, NULL) : ol_run_now(device, &command);
}
