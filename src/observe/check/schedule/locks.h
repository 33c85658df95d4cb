// `critical` and locks in a checked kernel. A lock's own bytes are left alone, since the host's
// libomp may have initialized them.
#pragma once

#include "openmp/cpu/team.h"

// Frees those that the ending kernel's threads still hold.
void locks_end_kernel(void);

extern const CpuImport locks_imports[];
