// Whether the host could see a kernel at work: see KernelReach in wire/queueing.h.
#pragma once

#include "openmp/map/plan.h"
#include "openmp/target_program.h"

// Whether all that the kernel can reach is the device's own memory. The plan is its construct's,
// after map_place.
bool reach_is_confined(const TargetKernel *kernel, const Plan *plan);
