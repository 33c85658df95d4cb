#include "device/tasks/backlog.h"

#include "device/lockstep.h"
#include "device/memory/locks.h"
#include "device/support/fault.h"

// It comes before its task in one allocation, and its address is the task's event.
typedef struct Entry {
  _Alignas(16) struct Entry *next;
  Dependences dependences;
  uint32_t team, owner, depth;
  uint8_t steps_left; // the body's return, and the event
  bool is_started;
} Entry;

bool backlog_was_needed;

static Entry *SHARED backlogs[MOST_THREADS]; // oldest first
static uint32_t backlogs_lock;

// Runs the statement under the lock. Lanes go one by one, in case they run in lockstep.
#define LOCKED(statement)                                                                          \
  for (LaneMask all = lockstep_lanes(), left = all; left; left &= left - 1) {                      \
    if (gpu_lane_id() == (uint32_t)__builtin_ctzll(left)) {                                        \
      lock_take(&backlogs_lock);                                                                   \
      statement;                                                                                   \
      lock_release(&backlogs_lock);                                                                \
    }                                                                                              \
    lockstep_sync(all);                                                                            \
  }

static INLINE Task *task_in(Entry *entry) { return (Task *)(entry + 1); }
static INLINE Entry *entry_of(Task *task) { return (Entry *)task - 1; }
static INLINE Entry **backlog_of(uint32_t thread) { return (Entry **)&backlogs[thread]; }

INLINE bool backlog_has_tasks(void) {
  uint32_t thread = gpu_thread_id(0);
  if (!backlog_is_possible() || !(task_holdings[thread] & HOLDS_BACKLOG)) return false;
  bool has_tasks = PEEK(backlog_of(thread));
  gpu_fence_block(); // another thread may have just run the last one
  return has_tasks;
}

OUT_OF_LINE Task *backlog_allocate(size_t size) {
  uint32_t thread = gpu_thread_id(0);
  if (!(task_holdings[thread] & HOLDS_BACKLOG)) backlogs[thread] = NULL;
  task_holdings[thread] |= HOLDS_BACKLOG;
  Entry *entry = heap_require(sizeof *entry + size);
  *entry = (Entry){.team = gpu_block_id(0),
                   .owner = thread,
                   .depth = current_controls().task_depth,
                   .steps_left = 1};
  return task_in(entry);
}

void backlog_free(Task *task) {
  free(entry_of(task)->dependences.items);
  free(entry_of(task));
}

static bool conflict(Dependences earlier, Dependences later) {
  enum { ONLY_READS = 1, ALL_MEMORY = 128 };
  for (const Dependence *a = earlier.items; a < earlier.items + earlier.count; a++) {
    for (const Dependence *b = later.items; b < later.items + later.count; b++) {
      uint8_t kinds = a->kind | b->kind;
      if ((kinds & ALL_MEMORY) || (a->address == b->address && kinds != ONLY_READS)) return true;
    }
  }
  return false;
}

// What a task or a wait must not overtake.
typedef struct {
  enum { CHILDREN, DEPENDENCES, GROUP } kind;
  uint32_t depth; // of the parent
  Dependences dependences;
  const TaskGroup *group;
} Obstacle;

static bool is_blocked(Entry *first, const Entry *end, const Obstacle *by) {
  for (Entry *entry = first; entry != end; entry = entry->next) {
    if (by->kind == GROUP) {
      if (task_in(entry)->group == by->group) return true;
    } else if (entry->depth == by->depth) {
      if (by->kind == CHILDREN || conflict(entry->dependences, by->dependences)) return true;
    }
  }
  return false;
}

static Entry *claim_ready(uint32_t owner) {
  for (Entry *entry = backlogs[owner]; entry; entry = entry->next) {
    const Obstacle siblings = {DEPENDENCES, entry->depth, entry->dependences};
    if (entry->is_started || is_blocked(backlogs[owner], entry, &siblings)) continue;
    entry->is_started = true;
    return entry;
  }
  return NULL;
}

// The link that points at `entry`, which may be NULL for the end.
static Entry **link_to(uint32_t owner, const Entry *entry) {
  Entry **link = backlog_of(owner);
  while (*link != entry) link = &(*link)->next;
  return link;
}

static OUT_OF_LINE void count_step(Entry *entry) {
  bool is_complete = false;
  LOCKED(if ((is_complete = --entry->steps_left == 0))
             PUBLISH(link_to(entry->owner, entry), entry->next))
  if (is_complete) backlog_free(task_in(entry));
}

static OUT_OF_LINE void run_ready(uint32_t owner) {
  TaskGroup *own_group = group_current();
  for (;;) {
    Entry *entry = NULL;
    LOCKED(entry = claim_ready(owner))
    if (!entry) break;
    group_make_current(task_in(entry)->group);
    task_run(task_in(entry), current_context());
    count_step(entry);
  }
  group_make_current(own_group);
}

static OUT_OF_LINE void append(Entry *entry){LOCKED(*link_to(entry -> owner, NULL) = entry)}

OUT_OF_LINE void backlog_submit(Task *task, Dependences dependences) {
  Entry *entry = entry_of(task);
  size_t size = (size_t)dependences.count * sizeof(Dependence);
  if (size)
    entry->dependences = (Dependences){
        __builtin_memcpy(heap_require(size), dependences.items, size), dependences.count};
  append(entry);
  run_ready(gpu_thread_id(0));
}

void backlog_add_started(Task *task) {
  entry_of(task)->is_started = true;
  append(entry_of(task));
}

void backlog_note_return(Task *task) { count_step(entry_of(task)); }

static OUT_OF_LINE void await(Obstacle obstacle) {
  obstacle.depth = current_controls().task_depth;
  for (bool must_wait = true; must_wait; gpu_pause())
    LOCKED(must_wait = is_blocked(backlogs[gpu_thread_id(0)], NULL, &obstacle))
}

void backlog_await_children(void) { await((Obstacle){CHILDREN}); }
void backlog_await_group(const TaskGroup *group) { await((Obstacle){GROUP, .group = group}); }

void backlog_await_dependences(Dependences dependences) {
  await((Obstacle){DEPENDENCES, .dependences = dependences});
}

INLINE Entry *__kmpc_task_allow_completion_event(const void *ident, int32_t id,
                                                 Descriptor *descriptor) {
  backlog_was_needed = true;
  Entry *entry = entry_of(task_of(descriptor));
  entry->steps_left++;
  return entry;
}

OUT_OF_LINE void omp_fulfill_event(Entry *entry) {
  if (entry->team != gpu_block_id(0))
    fail("it fulfils the event of another team's task", "fulfil it in the team that made it");
  uint32_t owner = entry->owner;
  count_step(entry);
  run_ready(owner);
}
