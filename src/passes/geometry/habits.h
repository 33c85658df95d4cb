// What a kernel and all that it calls do, as far as that bears on the choice of its grid. It is
// found before the device runtime is inlined.
#pragma once

#include "passes/analysis/call_graph.h"

typedef struct {
  bool asks_for_limit;   // it can tell how many threads a region could have got
  bool knows_grid;       // it can tell which thread or team it is, or may wait for another
  bool allocates;        // so that more threads would need more of the heap
  bool carries_state;    // from one iteration of a shared loop to the next
  bool has_chunks;       // regions that are chunks of a combined loop
  bool has_own_loops;    // that one thread runs alone
  unsigned team_loops;   // that the teams share
  unsigned thread_loops; // that a team's threads share
} Habits;

Habits habits_of(const CallGraph *graph, LLVMValueRef kernel);
