// Ferry's first steps with libomp, and its ways round that library's faults. Thread-safe.
#pragma once

#include "base/error.h"
#include "openmp/libomp/libomp.h"

// Call it when the library is loaded, before libomp starts.
void host_runtime_load(void (*warn)(Error *));

// Call it last when the process ends. It may not return.
void host_runtime_unload(void);

// OMP_TARGET_OFFLOAD. A thread asks this before it has anything else to do with libomp.
OffloadPolicy host_runtime_policy(void);

// Call it from the constructor of the executable or library that contains `address`.
void host_runtime_look_for_nowait(const void *address);
