// A CPU image takes its OpenMP routines from libomp, which believes itself on the host. These are
// the answers that belong to the device instead. Thread-safe.
#pragma once

#include "openmp/cpu/substitute.h"
#include "openmp/target.h"

// Makes a freshly loaded program call them. Does nothing on a device that runs grids.
MUST_USE Error *host_imports_redirect(const Target *target, const Program *program);

// Before the device's first image is loaded. The second gives NULL if there is none.
void host_imports_set_substitute(const Target *target, const CpuSubstitute *substitute);
const CpuSubstitute *host_imports_substitute(const Target *target);

// Whether any image has had the variables of wire/team_memory.h.
bool host_imports_has_team_memory(const Target *target);

// The device's nteams-var and teams-thread-limit-var; 0 if nothing has set them.
int host_imports_team_count(const Target *target);
int host_imports_team_thread_limit(const Target *target);

// libomp's omp_init_allocator, for a program that may have been built with a later omp.h.
uintptr_t host_imports_init_allocator(uintptr_t space, int trait_count, const void *traits);
