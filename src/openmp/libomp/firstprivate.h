// Keeps the values that a `target nowait` region's firstprivate arrays and structs have when the
// host reaches it, for code that has not been through passes/host/nowait_firstprivate.c. clang
// gives the runtime the variable's own address, and only once the region's task runs.
#pragma once

#include "base/util.h"

// Call it from the constructor of the executable or library that contains `address`.
void firstprivate_watch_binary(const void *address);

// The rest is for a thread that runs such a region's task.

// The `size` bytes that were at `variable`, until the task returns; or else NULL.
void *firstprivate_kept_value(const void *variable, size_t size);
// Whether one of those is in use, so that the region has to finish before its task returns.
bool firstprivate_is_lent(void);
