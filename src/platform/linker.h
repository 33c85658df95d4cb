// The dynamic linker's lock. A library's constructors and destructors run under it, and may
// offload, so it comes before all of Ferry's: nothing that holds one of those may wait for it.
#pragma once

#include <stdatomic.h>

// Runs `job` under the lock, which is recursive. Inside, dlopen and dlclose wait for nobody. No
// driver may be called there, since drivers open libraries under locks of their own.
void linker_hold(void (*job)(void *), void *argument);

// In place of pthread_once, for a job that opens libraries. `fork` waits for it.
void linker_once(atomic_bool *is_done, void (*job)(void *), void *argument);
