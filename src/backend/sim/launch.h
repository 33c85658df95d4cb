// Runs a simulated kernel's teams, on the calling thread and, if it takes a while, on more.
#pragma once

#include "backend/sim/team.h"

// The host threads, stacks and idle teams of one stream. It lives until the process ends.
typedef struct SimThreadPool SimThreadPool;

MUST_USE Error *thread_pool_create(SimThreadPool **pool);
// Returns when the kernel has ended or failed.
MUST_USE Error *thread_pool_run(SimThreadPool *pool, const SimJob *job, size_t stack_size);
