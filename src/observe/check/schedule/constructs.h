// The smaller constructs of a checked kernel: barriers, `single`, `masked`, `flush`, reductions and
// cancellation. Tasks are left to libomp, which runs each at once on the thread that creates it.
#pragma once

#include "openmp/cpu/team.h"

extern const CpuImport constructs_imports[];
