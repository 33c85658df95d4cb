// Runs the threads of one team in turn.
#pragma once

#include "backend/sim/state.h"

typedef enum {
  TEAM_ENDED,
  TEAM_WORKING,
  TEAM_POLLING,  // it works, but may be waiting for another team
  TEAM_SPINNING, // it does nothing but wait
} TeamProgress;

// The operations that an image's code calls.
SimHost team_operations(void);

// A team starts out all zero, and is used again and again. `stack` has been entered.
MUST_USE Error *team_begin(Team *team, const SimJob *job, const FiberStack *stack, uint64_t number);
// Gives the team a turn, of a few steps for each thread.
MUST_USE Error *team_advance(Team *team, FiberStack *stack, TeamProgress *progress);
void team_destroy(Team *team);
