// libomp's helper threads, which run nowait constructs. libomp stops them when any initial thread
// ends, and has none after a fork, but goes on handing them tasks. Ferry makes later constructs
// ordinary tasks, and keeps the helpers until the earlier ones have run. Thread-safe.
#pragma once

#include "openmp/libomp/libomp.h"

// Call it when the library is loaded, before libomp starts.
void helpers_load(void);
// Call it last when the process ends. It may not return.
void helpers_unload(void);

// Call it from the constructor of the executable or library that contains `address`.
void helpers_watch_binary(const void *address);
// Whether any of those has a nowait construct.
bool helpers_are_expected(void);

// Call it on each initial thread that offloads.
void helpers_watch_thread(void);
// The helpers may have been started.
void helpers_note_use(void);
// __kmpc_omp_target_task_alloc, for a task that the helpers must stay for.
HostTask *helpers_make_task(const Ident *ident, int32_t thread, int32_t flags, size_t task_size,
                            size_t shareds_size, HostTaskEntry *entry, int64_t device);
