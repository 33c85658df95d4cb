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
    OL_TRY(result_blaming(OL_ERRC_INVALID_SIZE,
                          grid_fullest_team_size(&symbol->kernel, shared_size, &size)));
  *group_size = size;
  return OL_SUCCESS;
}

static void read_axes(ol_dimensions_t given, size_t dimensions, uint32_t axes[3]) {
  axes[0] = given.x;
  axes[1] = given.y || dimensions > 1 ? given.y : 1;
  axes[2] = given.z || dimensions > 2 ? given.z : 1;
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

  Command command = {COMMAND_LAUNCH,
                     OL_CALL("olLaunchKernel"),
                     {arguments, argument_size},
                     .launch = {&symbol->kernel, {.packed_size = argument_size}}};
  Launch *shape = &command.launch.shape;
  read_axes(size->NumGroups, size->Dimensions, shape->teams);
  read_axes(size->GroupSize, size->Dimensions, shape->threads);
  REFUSE_IF(has_empty_axis(shape), OL_ERRC_INVALID_SIZE,
            "a launch needs at least one group and one thread along each of its dimensions");
  bool runs_grids = device->core->info.runs_grids;
  Error *error = runs_grids ? grid_fit(&symbol->kernel, size->DynSharedMemory, shape) : NULL;
  if (error)
    return result_blaming(OL_ERRC_INVALID_SIZE, error_wrap(error, "kernel %s", symbol->name));
  command.data.size = shape->packed_size;
  // A function that starts OpenMP teams must not be called inside one.
  shape->needs_own_thread = !runs_grids && omp_get_level() > 0;
  return ol_submit(queue, device->core, &command);
}
