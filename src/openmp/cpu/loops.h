// The distribute and worksharing loops of a CPU kernel. Ferry divides static ones itself, and asks
// libomp for dynamic ones only in forms that it gets right.
#pragma once

#include "openmp/cpu/team.h"

extern const CpuImport cpu_loop_imports[];
