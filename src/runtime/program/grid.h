// Kernels that the program launches in a shape of its own, with packed arguments.
#pragma once

#include "runtime/program/program.h"

// For a device that runs grids, as are all of these.
static inline uint32_t grid_most_threads(const DeviceInfo *info, int axis) {
  return info->max_threads[axis] ? info->max_threads[axis] : info->max_team_size;
}

// What Launch.packed_size has to be. It reads the image, so the caller keeps the answer.
size_t grid_packed_size(const Program *program, const char *name, const Kernel *kernel);

// Gives the launch its `shared_size`. Fails with ERROR_INVALID for a size or a shape that the
// kernel cannot have on that device.
MUST_USE Error *grid_fit(const Device *device, const Kernel *kernel, size_t shared_size,
                         Launch *launch);

// The largest team size of those that keep the most threads resident.
MUST_USE Error *grid_fullest_team_size(const Device *device, const Kernel *kernel,
                                       size_t shared_size, unsigned *team_size);
