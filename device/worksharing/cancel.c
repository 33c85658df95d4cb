// Cancellation, if OMP_CANCELLATION allows it. Each function returns whether to leave the
// construct.
#include "device/support/debug.h"
#include "device/tasks/tasks.h"
#include "device/worksharing/loops.h"

enum { CANCEL_PARALLEL = 1, CANCEL_LOOP, CANCEL_SECTIONS, CANCEL_TASKGROUP };

bool SHARED loop_is_cancelled[MOST_THREADS];

// Between the chunks of a combined loop there is no barrier, so others may be in their next one.
static INLINE void cancel_loop(Context context) {
  if (context & CONTEXT_CHUNK) return;
  for (uint32_t thread = 0; thread < team_size_of(context); thread++)
    PUBLISH(&loop_is_cancelled[thread], true);
}

INLINE int32_t __kmpc_cancel(const void *ident, int32_t id, int32_t construct) {
  TRACE();
  Context context = current_context();
  if (!__ferry_device_environment.allows_cancellation) return false;
  if (construct == CANCEL_TASKGROUP) {
    group_cancel(group_current());
    return group_current() != NULL;
  }
  if (team_size_of(context) == 1) return true;
  // On a GPU the compiler does not leave a region at its barriers, so the rest would wait for ever.
  if (construct == CANCEL_PARALLEL) {
    debug_problem("cancel parallel has no effect in a team of several threads");
    return false;
  }
  cancel_loop(context);
  return true;
}

INLINE int32_t __kmpc_cancellationpoint(const void *ident, int32_t id, int32_t construct) {
  if (!__ferry_device_environment.allows_cancellation) return false;
  if (construct == CANCEL_TASKGROUP) return group_is_cancelled(group_current());
  if (construct == CANCEL_PARALLEL || !is_in_active_team(current_context())) return false;
  gpu_pause(); // the caller may be waiting for it
  return PEEK(&loop_is_cancelled[gpu_thread_id(0)]);
}

INLINE int32_t __kmpc_cancel_barrier(const void *ident, int32_t id) {
  team_barrier(current_context());
  return false;
}
