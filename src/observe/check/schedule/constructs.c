#include "observe/check/schedule/constructs.h"

#include "observe/check/races/agents.h"
#include "observe/check/schedule/scheduler.h"

enum { COMBINE_NOW = 1 };
enum { CANCEL_PARALLEL = 1, CANCEL_TASKGROUP = 4 };

static void barrier(const Ident *ident, int32_t thread) { scheduler_barrier(); }

static void flush(const Ident *ident) {
  if (present_is_caller()) present_poll();
  agents_flush();
}

static int32_t masked(const Ident *ident, int32_t thread, int32_t filter) {
  bool is_chosen = scheduler_fiber()->member->number == filter;
  if (is_chosen && scheduler_company()) agents_reveal(LEVEL_THREAD);
  return is_chosen;
}

static int32_t master(const Ident *ident, int32_t thread) { return masked(ident, thread, 0); }

// Any thread may get it, so it goes to another each time, and to thread 0 last.
static int32_t single(const Ident *ident, int32_t thread) {
  Member *member = scheduler_fiber()->member;
  return masked(ident, thread, (int32_t)(++member->singles % (uint64_t)member->size));
}

static void end_block(const Ident *ident, int32_t thread) {}

static void copyprivate(const Ident *ident, int32_t thread, size_t size, void *data,
                        void (*copy)(void *to, void *from), int32_t is_source) {
  Group *group = scheduler_company();
  if (!group) return;
  if (is_source) group->copied_data = data;
  scheduler_barrier();
  if (!is_source) copy(data, group->copied_data);
  scheduler_barrier();
}

// Each party combines its own values at once, and its accesses count as atomic.
static int32_t reduce(const Ident *ident, int32_t thread, int32_t count, size_t size, void *values,
                      void *combine, void *lock) {
  agents_set_reducing(true);
  return COMBINE_NOW;
}

static void end_reduce_nowait(const Ident *ident, int32_t thread, void *lock) {
  agents_set_reducing(false);
}

static void end_reduce(const Ident *ident, int32_t thread, void *lock) {
  agents_set_reducing(false);
  scheduler_barrier();
}

static int32_t cancel(const Ident *ident, int32_t thread, int32_t construct) {
  if (construct == CANCEL_TASKGROUP) return __kmpc_cancel(ident, thread, construct);
  Group *group = scheduler_company();
  if (group && omp_get_cancellation())
    *(construct == CANCEL_PARALLEL ? &group->is_cancelled : &group->phase.is_loop_cancelled) = true;
  return omp_get_cancellation();
}

static int32_t cancellation_point(const Ident *ident, int32_t thread, int32_t construct) {
  if (construct == CANCEL_TASKGROUP) return __kmpc_cancellationpoint(ident, thread, construct);
  const Group *group = scheduler_company();
  if (!group) return false;
  present_poll();
  return construct == CANCEL_PARALLEL ? group->is_cancelled : group->phase.is_loop_cancelled;
}

static int32_t cancel_barrier(const Ident *ident, int32_t thread) {
  scheduler_barrier();
  const Group *group = scheduler_company();
  return group && group->is_cancelled;
}

const CpuImport constructs_imports[] = {
    CPU_IMPORT(__kmpc_barrier, barrier),
    CPU_IMPORT(__kmpc_flush, flush),
    CPU_IMPORT(__kmpc_masked, masked),
    CPU_IMPORT(__kmpc_end_masked, end_block),
    CPU_IMPORT(__kmpc_master, master),
    CPU_IMPORT(__kmpc_end_master, end_block),
    CPU_IMPORT(__kmpc_single, single),
    CPU_IMPORT(__kmpc_end_single, end_block),
    CPU_IMPORT(__kmpc_copyprivate, copyprivate),
    CPU_IMPORT(__kmpc_reduce, reduce),
    CPU_IMPORT(__kmpc_reduce_nowait, reduce),
    CPU_IMPORT(__kmpc_end_reduce, end_reduce),
    CPU_IMPORT(__kmpc_end_reduce_nowait, end_reduce_nowait),
    CPU_IMPORT(__kmpc_cancel, cancel),
    CPU_IMPORT(__kmpc_cancellationpoint, cancellation_point),
    CPU_IMPORT(__kmpc_cancel_barrier, cancel_barrier),
    {0},
};
