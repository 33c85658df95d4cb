// Ferry's one set of handlers for `fork`. It waits until other threads are between steps and holds
// them there, by going through locks.def. The program's own handlers are newer, so they run outside
// this one, and may offload.
#pragma once

#include <stdbool.h>

// Call it when the library is loaded.
void fork_guard(void);

// In place of libomp's __register_atfork. libomp starts late, so its handler would run first, and
// take locks that the threads which Ferry waits for still need.
int fork_adopt_libomp(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                      void *library);

// Has `reset` run in each child, after libomp's handler and once all locks are free. A repeated
// call does nothing. Unlike pthread_atfork it also reaches a fork that is already waiting for a
// lock which the caller holds.
void fork_reset_in_child(void (*reset)(void));

// Around a call that may fork while this thread holds locks, for a child that never comes back.
void fork_exempt(bool is_exempt);
