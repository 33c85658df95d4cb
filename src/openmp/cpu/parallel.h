// The parallel regions of a CPU kernel. Ferry chooses how many threads each gets and tells them
// their team; libomp provides the threads.
#pragma once

#include "openmp/cpu/team.h"

extern const CpuImport cpu_parallel_imports[];
