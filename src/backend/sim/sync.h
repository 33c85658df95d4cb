// The rules by which a simulated team's barriers and warp operations complete.
#pragma once

#include "backend/sim/state.h"

// Takes note that `thread` has just stopped, for the reason that its state gives, and wakes the
// threads that can now go on.
void sync_after_stop(Team *team, Thread *thread);
