// The steps of a construct that somebody listens to: each does the plain step's work, with events
// and timestamps around it. A construct is watched if its plan has a scope.
#pragma once

#include "openmp/geometry.h"
#include "openmp/map/plan.h"
#include "runtime/stream/stopwatch.h"

// A copy or kernel that is on the stream. It takes a part of the time between two stamps.
typedef struct {
  Event event;
  uint64_t tool_word;
  size_t first_stamp, last_stamp;
  double from, to; // between 0 and 1
} Lap;

// Kept with its construct, and all zero at first.
typedef struct {
  EventScope scope;
  bool is_timed;
  Stopwatch stopwatch;
  VECTOR(Lap) laps;
  VECTOR(EventClause) clauses;
  uint64_t step_began;
} Watch;

MUST_USE Error *watch_begin(Construct *construct);
// `kind` is one of the two events about clauses.
void watch_clauses(Construct *construct, EventKind kind);
// Around the allocations, or the frees; `kind` says which.
void watch_start_step(Construct *construct);
void watch_end_step(Construct *construct, EventKind kind);
MUST_USE Error *watch_copy(Construct *construct, Direction direction);
MUST_USE Error *watch_launch(Construct *construct, const LaunchRequest *request,
                             const Launch *launch);
// Tells what has finished. The stream has been drained.
MUST_USE Error *watch_collect(Construct *construct);
void watch_end(Construct *construct);
