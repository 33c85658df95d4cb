#include "openmp/abi/queueing.h"

#include "base/export.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/helpers.h"
#include "openmp/queueing/chain.h"
#include "openmp/queueing/run.h"
#include "platform/sanitizer.h"
#include "runtime/stream/staging.h"

static _Thread_local bool has_leave;

EXPORT void __ferry_queue_next(void) { has_leave = true; }

EXPORT void __ferry_wait_for_queued(void) {
  chain_end();
  policy_require(run_wait());
}

static bool take_leave(void) {
  bool had_leave = has_leave;
  has_leave = false;
  return had_leave && run_is_allowed();
}

bool queueing_take_leave(void) {
  chain_end();
  return take_leave();
}

// An observer or a sanitizer gets the tasks that the program wrote. A link is freed once its work
// is queued, and a firstprivate variable too large to be staged would be read after that.
EXPORT HostTask *__ferry_make_link(const Ident *ident, int32_t thread, int32_t flags,
                                   size_t task_size, size_t shareds_size, HostTaskEntry *entry,
                                   int64_t device) {
  if (!run_is_allowed() || sanitizer_watches_threads() || shareds_size > LARGEST_STAGED_PIECE)
    return helpers_make_task(ident, thread, flags, task_size, shareds_size, entry, device);
  HostTask *task = NULL;
  policy_require(chain_make_link(
      &(TaskRequest){ident, thread, flags, task_size, shareds_size, entry, device}, &task));
  return task;
}

// Compilers pass no unaliased dependences.
EXPORT int32_t __ferry_submit_link(const Ident *ident, int32_t thread, HostTask *task,
                                   int32_t count, Dependence *dependences, int32_t unaliased_count,
                                   Dependence *unaliased) {
  bool may_go_on = take_leave();
  policy_require(run_wait());
  if (!chain_is_link(task)) {
    chain_end();
    return __kmpc_omp_task_with_deps(ident, thread, task, count, dependences, 0, NULL);
  }
  chain_add(task, (Dependences){dependences, count});
  if (!may_go_on) chain_end();
  return 0;
}
