// The events about a construct itself, its clauses and its memory. Those about its copies and its
// kernel are the stream's to tell. Each function but the first does nothing to a plan with no
// scope.
#pragma once

#include "openmp/map/plan.h"

// Kept with its construct, and all zero at first.
typedef struct {
  EventScope scope;
  VECTOR(EventClause) clauses;
  uint64_t step_began;
} Watch;

// Gives the plan its scope.
void watch_begin(Watch *watch, Plan *plan, bool is_nowait);
// `kind` is one of the two events about clauses.
void watch_clauses(Watch *watch, const Plan *plan, EventKind kind);
// Around the allocations, or the frees; `kind` says which.
void watch_start_step(Watch *watch, const Plan *plan);
void watch_end_step(const Watch *watch, const Plan *plan, EventKind kind);
void watch_end(const Plan *plan);
