// Explicit tasks. A thread runs each as soon as it makes it, which satisfies every dependence and
// every wait. The exception is a task with a detach clause, which may outlive its body: backlog.h.
#pragma once

#include "device/controls.h"

typedef struct TaskGroup TaskGroup;
typedef struct Descriptor Descriptor;
typedef int32_t TaskEntry(Context id, Descriptor *);

// The start of the compiler's part of a task. Private variables follow, then pointers to shared
// ones.
struct Descriptor {
  void *shareds;
  TaskEntry *entry;
  int32_t next_part;
  TaskEntry *destroy_privates;
};

// The compiler's record of one item of a depend clause.
typedef struct {
  uintptr_t address;
  size_t size;
  uint8_t kind;
} Dependence;

typedef struct {
  Dependence *items;
  int32_t count;
} Dependences;

// The runtime's part, which the descriptor follows.
typedef struct Task {
  _Alignas(16) Controls controls;
  TaskGroup *group;
  size_t size; // of both parts
  uint8_t flags;
  bool is_in_backlog;
  bool is_running, has_more_parts;
} Task;

// The compiler's flags.
enum { TASK_FINAL = 2, TASK_HAS_DESTRUCTORS = 8, TASK_DETACHABLE = 64 };

static inline INLINE Descriptor *descriptor_of(Task *task) { return (Descriptor *)(task + 1); }
static inline INLINE Task *task_of(Descriptor *descriptor) { return (Task *)descriptor - 1; }

// Runs the body, unless its group is cancelled, and then destroys its private variables.
void task_run(Task *task, Context context);
void task_destroy_privates(Task *task, Context context);
void task_free(Task *task);

// Which of a thread's pointers hold anything. That saves a kernel from clearing them as it starts.
enum { HOLDS_GROUP = 1, HOLDS_BACKLOG = 2 };
extern uint8_t DECLARED_SHARED ZEROED(task_holdings);

// The innermost taskgroup of this thread's task, or NULL.
TaskGroup *group_current(void);
void group_make_current(TaskGroup *group);
void group_begin(void);
void group_end(void);
// These take NULL too. A group is cancelled if one that encloses it is.
void group_cancel(TaskGroup *group);
bool group_is_cancelled(const TaskGroup *group);
