// The reductions of a CPU kernel whose parties libomp does not know: teams, and fibers.
#pragma once

#include "openmp/cpu/team.h"

extern const CpuImport cpu_reduction_imports[];
