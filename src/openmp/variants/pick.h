// Picks the fastest version of a kernel that a launch allows. It takes no lock.
#pragma once

#include "openmp/geometry.h"

// The launch has its grid, and the placed plan's results as its last arguments, with room for
// MOST_ADDED_ARGUMENTS more. A variant may change the teams, and add arguments that point into
// `needs`.
const Kernel *variants_pick(const TargetKernel *kernel, const LaunchRequest *request,
                            const Plan *plan, Launch *launch, VariantNeeds *needs);
