// What the CPU device and the simulators have in common: memory from the host's heap.
#pragma once

#include "backend/backend.h"

enum { HOST_DEVICE_COUNT = 4 }; // as LLVM has, so that code for several devices can be tried

// All but the names, and what a device that runs grids has.
DeviceInfo host_device_info(void);

#define HOST_OPERATION(field, function) __typeof__(*((Backend *)NULL)->field) function
HOST_OPERATION(allocate, host_allocate);
HOST_OPERATION(release, host_release);
