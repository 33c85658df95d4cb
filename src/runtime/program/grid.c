#include "runtime/program/grid.h"

#include <inttypes.h>

size_t grid_packed_size(const Program *program, const char *name, const Kernel *kernel) {
  return program->device->backend->packed_size(program->image, name, kernel->handle);
}

static Error *check_shared_size(const Device *device, const Kernel *kernel, size_t size) {
  size_t room =
      device->info.max_shared_size - MIN(kernel->info.shared_size, device->info.max_shared_size);
  if (size <= room) return NULL;
  return error_advise(
      error_new(ERROR_INVALID, "%zu bytes of dynamic shared memory are more than there are", size),
      "ask for at most %zu", room);
}

static Error *check_axis(const char *what, int axis, uint32_t count, uint32_t most) {
  if (count >= 1 && count <= most) return NULL;
  return error_advise(
      error_new(ERROR_INVALID, "the launch has %u %s along %c", count, what, "xyz"[axis]),
      "use 1 to %u", most);
}

Error *grid_fit(const Device *device, const Kernel *kernel, size_t shared_size, Launch *launch) {
  TRY(check_shared_size(device, kernel, shared_size));
  launch->shared_size = (uint32_t)shared_size;
  const DeviceInfo *info = &device->info;
  uint64_t team_size = 1;
  for (int axis = 0; axis < 3; axis++) {
    TRY(check_axis("blocks", axis, launch->teams[axis], info->max_teams[axis]));
    TRY(check_axis("threads", axis, launch->threads[axis], grid_most_threads(info, axis)));
    team_size *= launch->threads[axis];
  }
  if (team_size <= kernel->info.max_team_size) return NULL;
  return error_advise(error_new(ERROR_INVALID,
                                "a block of %" PRIu64 " threads is too large for this kernel",
                                team_size),
                      "use at most %u", kernel->info.max_team_size);
}

Error *grid_fullest_team_size(const Device *device, const Kernel *kernel, size_t shared_size,
                              unsigned *team_size) {
  TRY(check_shared_size(device, kernel, shared_size));
  unsigned warp = device->info.warp_size, most_threads = 0;
  *team_size = kernel->info.max_team_size;
  for (unsigned size = *team_size; size; size = (size - 1) / warp * warp) {
    unsigned teams;
    TRY(device->backend->resident_teams(device->handle, kernel->handle, size, shared_size, &teams));
    if (teams * size <= most_threads) continue;
    most_threads = teams * size;
    *team_size = size;
  }
  return NULL;
}
