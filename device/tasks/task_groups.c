// Taskgroups, and reductions over their tasks. Those run on one thread, so one copy serves them
// all.
#include "device/memory/sharing.h"
#include "device/support/debug.h"
#include "device/tasks/backlog.h"

// The compiler's description of one item of a reduction.
typedef struct {
  void *shared, *original;
  size_t size;
  void (*initialize)(void *copy, void *original);
  void (*destroy)(void *copy);
  void (*combine)(void *shared, void *copy);
  uint32_t has_variable_size;
} ReductionItem;

typedef struct Reduction {
  struct Reduction *previous;
  ReductionItem item;
  _Alignas(16) char copy[];
} Reduction;

struct TaskGroup {
  TaskGroup *outer;
  Reduction *last_reduction;
  bool is_cancelled;
};

static TaskGroup *SHARED innermost_groups[MOST_THREADS];

// Nothing sets it in a program with no taskgroup, whose kernels then need no array of them.
static bool groups_were_needed;

INLINE TaskGroup *group_current(void) {
  uint32_t thread = gpu_thread_id(0);
  if (!groups_were_needed) return NULL;
  return task_holdings[thread] & HOLDS_GROUP ? innermost_groups[thread] : NULL;
}

INLINE void group_make_current(TaskGroup *group) {
  task_holdings[gpu_thread_id(0)] |= HOLDS_GROUP;
  innermost_groups[gpu_thread_id(0)] = group;
}

INLINE void group_cancel(TaskGroup *group) {
  if (group) group->is_cancelled = true;
}

INLINE bool group_is_cancelled(const TaskGroup *group) {
  while (group && !group->is_cancelled) group = group->outer;
  return group;
}

OUT_OF_LINE void group_begin(void) {
  TaskGroup *group = sharing_push(sizeof *group);
  *group = (TaskGroup){group_current()};
  groups_were_needed = true;
  group_make_current(group);
}

OUT_OF_LINE void group_end(void) {
  TaskGroup *group = group_current();
  if (backlog_has_tasks()) backlog_await_group(group);
  for (Reduction *reduction; (reduction = group->last_reduction);) {
    const ReductionItem *item = &reduction->item;
    item->combine(item->shared, reduction->copy);
    if (item->destroy) item->destroy(reduction->copy);
    group->last_reduction = reduction->previous;
    sharing_pop(reduction, sizeof *reduction + item->size);
  }
  group_make_current(group->outer);
  sharing_pop(group, sizeof *group);
}

INLINE void __kmpc_taskgroup(const void *ident, int32_t id) {
  TRACE();
  group_begin();
}

INLINE void __kmpc_end_taskgroup(const void *ident, int32_t id) { group_end(); }

// The compiler's functions for an item of variable size look that size up in a threadprivate
// variable, which a GPU does not have. Such an item gets no copy: its tasks update it directly.
OUT_OF_LINE TaskGroup *__kmpc_taskred_init(int32_t id, int32_t count, const ReductionItem *items) {
  TaskGroup *group = group_current();
  for (const ReductionItem *item = items; item < items + count; item++) {
    if (item->has_variable_size) continue;
    Reduction *reduction = sharing_push(sizeof *reduction + item->size);
    *reduction = (Reduction){group->last_reduction, *item};
    item->initialize(reduction->copy, item->original ? item->original : item->shared);
    group->last_reduction = reduction;
  }
  return group;
}

// Only for those sizes, which are written and never read.
INLINE void *__kmpc_threadprivate_cached(const void *ident, int32_t id, void *variable, size_t size,
                                         void ***cache) {
  return variable;
}

// A task inside one that takes part names the copy, not the item.
void *__kmpc_task_reduction_get_th_data(int32_t id, TaskGroup *group, void *address) {
  for (group = group ? group : group_current(); group; group = group->outer)
    for (Reduction *known = group->last_reduction; known; known = known->previous)
      if (address == known->item.shared || address == known->copy) return known->copy;
  return address;
}

// For reduction(task, ...). The items are the thread's own copies, which the compiler reduces
// later.
INLINE TaskGroup *__kmpc_taskred_modifier_init(const void *ident, int32_t id,
                                               int32_t is_worksharing, int32_t count,
                                               const ReductionItem *items) {
  group_begin();
  return __kmpc_taskred_init(id, count, items);
}

INLINE void __kmpc_task_reduction_modifier_fini(const void *ident, int32_t id,
                                                int32_t is_worksharing) {
  group_end();
}
