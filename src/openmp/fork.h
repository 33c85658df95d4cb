// A child of fork has only the thread that called it. So that it finds no lock taken and no copy
// half done, fork waits until other threads are between steps, and holds them there.
#pragma once

// Call it at load, since a fork that has begun skips later handlers. Call it again once libomp has
// started: handlers run in the reverse order of their registration, and the threads that are waited
// for may need locks that libomp's handler takes.
void fork_guard_targets(void);
