#include "device/tasks/tasks.h"

#include "device/memory/sharing.h"
#include "device/support/debug.h"
#include "device/tasks/backlog.h"

uint8_t SHARED ZEROED(task_holdings);

static INLINE Controls controls_for_task(Controls maker, int32_t flags) {
  maker.is_final |= (flags & TASK_FINAL) != 0;
  maker.task_depth += maker.task_depth < DEEPEST_TASK;
  return maker;
}

OUT_OF_LINE Descriptor *__kmpc_omp_task_alloc(const void *ident, int32_t id, int32_t flags,
                                              size_t descriptor_size, size_t shareds_size,
                                              TaskEntry *entry) {
  TRACE();
  size_t shareds_offset = sizeof(Task) + (descriptor_size + 7) / 8 * 8;
  size_t size = shareds_offset + shareds_size;
  bool is_in_backlog = (flags & TASK_DETACHABLE) || backlog_has_tasks();
  Task *task = is_in_backlog ? backlog_allocate(size) : sharing_push(size);
  *task = (Task){controls_for_task(controls_of(current_context()), flags), group_current(), size,
                 (uint8_t)flags, is_in_backlog};
  Descriptor *descriptor = descriptor_of(task);
  descriptor->shareds = (char *)task + shareds_offset;
  descriptor->entry = entry;
  descriptor->next_part = 0;
  return descriptor;
}

// A target region in device code runs where it is met.
INLINE Descriptor *__kmpc_omp_target_task_alloc(const void *ident, int32_t id, int32_t flags,
                                                size_t descriptor_size, size_t shareds_size,
                                                TaskEntry *entry, int64_t device) {
  return __kmpc_omp_task_alloc(ident, id, flags, descriptor_size, shareds_size, entry);
}

static INLINE bool is_in_backlog(const Task *task) {
  return backlog_is_possible() && task->is_in_backlog;
}

OUT_OF_LINE void task_free(Task *task) {
  if (is_in_backlog(task))
    backlog_free(task);
  else
    sharing_pop(task, task->size);
}

INLINE void task_destroy_privates(Task *task, Context context) {
  Descriptor *descriptor = descriptor_of(task);
  if (task->flags & TASK_HAS_DESTRUCTORS) descriptor->destroy_privates(context, descriptor);
}

// While it runs, the task holds the control variables that the thread goes back to.
static INLINE void exchange_controls(Task *task, Context context) {
  Controls others = controls_of(context);
  controls_put(context, task->controls);
  task->controls = others;
}

static INLINE void begin(Task *task, Context context) {
  exchange_controls(task, context);
  task->is_running = true;
}

// At each scheduling point an untied task submits itself again, and returns.
static INLINE void finish(Task *task, Context context) {
  while (task->has_more_parts) {
    task->has_more_parts = false;
    descriptor_of(task)->entry(context, descriptor_of(task));
  }
  task_destroy_privates(task, context);
  exchange_controls(task, context);
}

OUT_OF_LINE void task_run(Task *task, Context context) {
  begin(task, context);
  task->has_more_parts = !group_is_cancelled(task->group);
  finish(task, context);
}

OUT_OF_LINE int32_t __kmpc_omp_task_with_deps(const void *ident, int32_t id, Descriptor *descriptor,
                                              int32_t count, Dependence *dependences,
                                              int32_t unaliased_count, Dependence *unaliased) {
  Task *task = task_of(descriptor);
  if (task->is_running) {
    task->has_more_parts = true;
  } else if (is_in_backlog(task)) {
    backlog_submit(task, (Dependences){dependences, count});
  } else {
    task_run(task, current_context());
    task_free(task);
  }
  return 0;
}

INLINE int32_t __kmpc_omp_task(const void *ident, int32_t id, Descriptor *descriptor) {
  return __kmpc_omp_task_with_deps(ident, id, descriptor, 0, NULL, 0, NULL);
}

// Between these two the compiler calls the body itself.
OUT_OF_LINE void __kmpc_omp_task_begin_if0(const void *ident, int32_t id, Descriptor *descriptor) {
  Task *task = task_of(descriptor);
  if (is_in_backlog(task)) backlog_add_started(task);
  begin(task, current_context());
}

OUT_OF_LINE void __kmpc_omp_task_complete_if0(const void *ident, int32_t id,
                                              Descriptor *descriptor) {
  Task *task = task_of(descriptor);
  finish(task, current_context());
  if (is_in_backlog(task))
    backlog_note_return(task);
  else
    task_free(task);
}

INLINE int32_t __kmpc_omp_taskwait(const void *ident, int32_t id) {
  if (backlog_has_tasks()) backlog_await_children();
  return 0;
}

INLINE void __kmpc_omp_wait_deps(const void *ident, int32_t id, int32_t count,
                                 Dependence *dependences, int32_t unaliased_count,
                                 Dependence *unaliased) {
  if (backlog_has_tasks()) backlog_await_dependences((Dependences){dependences, count});
}

INLINE void __kmpc_omp_taskwait_deps_51(const void *ident, int32_t id, int32_t count,
                                        Dependence *dependences, int32_t unaliased_count,
                                        Dependence *unaliased, int32_t is_nowait) {
  if (!is_nowait) __kmpc_omp_wait_deps(ident, id, count, dependences, unaliased_count, unaliased);
}

INLINE int32_t __kmpc_omp_taskyield(const void *ident, int32_t id, int32_t is_end) {
  gpu_pause();
  return 0;
}

// Affinity is a hint, and a task never changes its thread.
INLINE int32_t __kmpc_omp_reg_task_with_affinity(const void *ident, int32_t id,
                                                 Descriptor *descriptor, int32_t count,
                                                 void *places) {
  return 0;
}
