#include "openmp/watch.h"

#include "base/clock.h"
#include "openmp/map/inspect.h"

#define TELL(plan, kind, ...) EMIT(kind, (plan)->device, (plan)->site, (plan)->scope, __VA_ARGS__)

void watch_begin(Watch *watch, Plan *plan, bool is_nowait) {
  static _Atomic(uint64_t) latest_id;
  watch->scope = (EventScope){++latest_id, plan->kind, is_nowait, event_take_caller(), clock_now()};
  plan->scope = &watch->scope;
  TELL(plan, EVENT_CONSTRUCT_BEGAN, .began = watch->scope.began);
}

// An event that there is no memory for is lost, rather than the construct.
void watch_clauses(Watch *watch, const Plan *plan, EventKind kind) {
  if (!plan->scope || !event_is_wanted(kind)) return;
  VECTOR_CLEAR(&watch->clauses);
  Error *error = VECTOR_RESERVE(&watch->clauses, plan->items.count);
  if (!error) {
    map_describe_items(plan, watch->clauses.items);
    TELL(plan, kind, .clauses = {watch->clauses.items, plan->items.count});
  }
  error_free(error);
}

void watch_start_step(Watch *watch, const Plan *plan) {
  if (plan->scope && (plan->allocations.count || plan->frees.count))
    watch->step_began = clock_now();
}

void watch_end_step(const Watch *watch, const Plan *plan, EventKind kind) {
  size_t size = 0;
  if (!plan->scope || !(kind == EVENT_ALLOCATED ? plan->allocations.count : plan->frees.count))
    return;
  if (kind == EVENT_ALLOCATED)
    FOR_EACH (allocation, &plan->allocations) size += allocation->size;
  TELL(plan, kind, .data = {.size = size}, .began = watch->step_began, .ended = clock_now());
}

void watch_end(const Plan *plan) {
  if (plan->scope)
    TELL(plan, EVENT_CONSTRUCT_ENDED, .began = plan->scope->began, .ended = clock_now());
}
