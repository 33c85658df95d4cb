#include "openmp/queueing/run.h"

#include "base/options.h"

// A simulator's stream takes any number of commands, and each needs memory.
enum { LONGEST_RUN = 8192 };

static _Thread_local Construct *kept;
static _Thread_local unsigned length; // of the run

bool run_is_allowed(void) {
  static atomic_bool was_observed;
  if (UNLIKELY(event_has_listeners() && !was_observed)) was_observed = true;
  return options.queues_launches && !was_observed;
}

Construct *run_take(void) {
  Construct *construct = kept;
  kept = NULL;
  return construct;
}

Error *run_wait(void) { return kept ? construct_finish(run_take()) : NULL; }

Error *run_begin(Target *target, ConstructKind kind, const char *site, bool is_nowait,
                 Construct **construct) {
  if (kept && kept->target == target) {
    construct_begin_next(*construct = run_take(), kind, site, is_nowait);
    return NULL;
  }
  TRY(run_wait());
  length = 0;
  return construct_begin(target, kind, site, is_nowait, construct);
}

Error *run_extend(Construct *construct, bool *is_queued) {
  *is_queued = false;
  if (++length < LONGEST_RUN) TRY(construct_end_early(construct, is_queued));
  if (*is_queued) kept = construct;
  return NULL;
}
