// OpenMP's allocators in a checked kernel. libomp keeps their blocks in pools of its own, so the
// checker's malloc does not see them change hands.
#pragma once

#include "openmp/cpu/team.h"

extern const CpuImport allocators_imports[];
