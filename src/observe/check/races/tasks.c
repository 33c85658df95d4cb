#include "observe/check/races/tasks.h"

#include "observe/check/records/state.h"

#include <string.h>

// The flags of a Dependence.
enum { DEPEND_IN = 1, DEPEND_INOUTSET = 8, DEPEND_ALL_MEMORY = 0x80 };

typedef struct {
  bool of[KEPT_TASKS]; // by their slots
} TaskSet;

typedef struct {
  uint64_t number;
  const void *parent; // NULL once it is finished
  int level;
  VECTOR(Dependence) dependences;
  TaskSet predecessors;
  Period period;
} Task;

static Task tasks[KEPT_TASKS];
static uint64_t next_number = 1;

// From the newest to the oldest.
#define FOR_EACH_UNFINISHED(task)                                                                  \
  for (uint64_t age_ = 1; age_ <= MIN(next_number - 1, KEPT_TASKS); age_++)                        \
    for (Task *task = &tasks[(next_number - age_) % KEPT_TASKS]; task && task->parent; task = NULL)

// The members of a mutexinoutset take turns, which is as good as an order.
static bool conflict(const Dependence *a, const Dependence *b) {
  if ((a->flags | b->flags) & DEPEND_ALL_MEMORY) return true;
  bool run_together =
      a->flags == b->flags && (a->flags == DEPEND_IN || a->flags == DEPEND_INOUTSET);
  return a->address == b->address && !run_together;
}

static bool waits_for(const TaskDependences *dependences, const Task *task) {
  for (int32_t i = 0; i < dependences->count; i++) {
    FOR_EACH (other, &task->dependences)
      if (conflict(&dependences->items[i], other)) return true;
  }
  return false;
}

static TaskSet predecessors_of(const void *parent, const TaskDependences *dependences) {
  TaskSet set = {0};
  FOR_EACH_UNFINISHED (task) {
    if (task->parent != parent || set.of[task - tasks] || !waits_for(dependences, task)) continue;
    set.of[task - tasks] = true;
    for (size_t i = 0; i < KEPT_TASKS; i++) set.of[i] |= task->predecessors.of[i];
  }
  return set;
}

uint64_t tasks_add(const void *parent, int level, const TaskDependences *dependences) {
  Task *added = &tasks[next_number % KEPT_TASKS];
  added->parent = NULL;
  FOR_EACH_UNFINISHED (task) task->predecessors.of[added - tasks] = false;
  VECTOR_FREE(&added->dependences);
  const TaskSet predecessors = predecessors_of(parent, dependences);
  *added = (Task){next_number++, parent, level, .predecessors = predecessors};
  for (int32_t i = 0; i < dependences->count; i++)
    check_require(VECTOR_PUSH(&added->dependences, dependences->items[i]));
  return added->number;
}

bool tasks_wait_may_cover(WaitKind kind, const void *task, int level, const void *parent,
                          int its_level) {
  switch (kind) {
  case WAIT_CHILDREN:
  case WAIT_DEPENDENCES: return parent == task;
  case WAIT_BARRIER: return its_level >= level;
  case WAIT_JOIN: return its_level > level;
  default: return true;
  }
}

void tasks_note_wait(WaitKind kind, const void *waiter, int level,
                     const TaskDependences *dependences) {
  const TaskSet awaited = dependences ? predecessors_of(waiter, dependences) : (TaskSet){0};
  FOR_EACH_UNFINISHED (task) {
    if (tasks_wait_may_cover(kind, waiter, level, task->parent, task->level) &&
        (!dependences || awaited.of[task - tasks]))
      task->parent = NULL;
  }
}

static Task *task_numbered(uint64_t number) {
  Task *task = &tasks[number % KEPT_TASKS];
  return number && task->number == number && task->parent ? task : NULL;
}

void tasks_add_period(uint64_t number, Period period) {
  Task *task = task_numbered(number);
  if (task)
    task->period = (Period){task->period.end ? task->period.begin : period.begin, period.end};
}

bool tasks_have_periods(void) {
  FOR_EACH_UNFINISHED (task)
    if (task->period.end) return true;
  return false;
}

void tasks_forget_periods(void) {
  FOR_EACH_UNFINISHED (task) task->period = (Period){0};
}

static int compare_periods(const void *a, const void *b) {
  const Period *left = a, *right = b;
  return (left->begin > right->begin) - (left->begin < right->begin);
}

void tasks_list_unordered(TaskId id, Periods *periods) {
  const Task *own = task_numbered(id.number);
  if (id.number && !own) return;
  FOR_EACH_UNFINISHED (task) {
    if (task == own || !task->period.end || task->parent != (own ? own->parent : id.task)) continue;
    if (!own || !own->predecessors.of[task - tasks])
      check_require(VECTOR_PUSH(periods, task->period));
  }
  VECTOR_SORT(periods, compare_periods);
}
