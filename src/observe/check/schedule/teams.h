// The teams and parallel regions of a checked kernel, with the sizes that a GPU's could have.
#pragma once

#include "observe/check/schedule/scheduler.h"

// The present agent is the kernel's root.
void teams_run_kernel(const CpuGrid *grid, const KernelCall *call);

extern const CpuImport teams_imports[];
