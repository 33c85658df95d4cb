// Runs a simulated kernel's teams, on the calling thread and, if it takes a while, on more.
#pragma once

#include "backend/sim/state.h"

// Returns when the kernel has ended, failed or been cancelled. Thread-safe.
MUST_USE Error *launch_run(const SimJob *job, size_t stack_size);
