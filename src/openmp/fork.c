#include "openmp/fork.h"

#include "openmp/target.h"
#include "runtime/memory/pool.h"

#define EACH_TARGET(target)                                                                        \
  for (Target *target = target_after(NULL); target; target = target_after(target))

static Target *target_after(const Target *target) {
  int next = target ? target->number + 1 : 0;
  return next < target_count_so_far() ? target_numbered(next) : NULL;
}

static _Thread_local unsigned freezes; // by this fork's handlers, of which the outermost acts

// Under cuda-gdb the driver forks while it starts, to run the debugger's agent. This thread then
// holds the list's lock already, and the child never comes back to Ferry.
static bool needs_no_freeze(void) { return thread_is_starting_driver(); }

// Locks are taken in the order in which they nest. Holding a target's own keeps new constructs from
// starting, so the copies under way come to an end. A GPU's are not waited for: they may stand
// behind a long kernel, and the child cannot use that device.
static void freeze(void) {
  if (needs_no_freeze() || freezes++) return;
  pthread_mutex_lock(target_list_lock());
  EACH_TARGET (target) pthread_mutex_lock(&target->load_lock);
  EACH_TARGET (target) pthread_mutex_lock(&target->lock);
  EACH_TARGET (target) map_table_freeze(target->table, target->device->info.is_synchronous);
  EACH_TARGET (target) {
    pthread_mutex_lock(&target->device->lock);
    if (target->device->is_open) pthread_mutex_lock(pool_lock(target->device->pool));
  }
  pthread_mutex_lock(registry_lock());
}

static void thaw(bool is_child) {
  if (needs_no_freeze() || --freezes) return;
  pthread_mutex_unlock(registry_lock());
  EACH_TARGET (target) {
    if (target->device->is_open) pthread_mutex_unlock(pool_lock(target->device->pool));
    pthread_mutex_unlock(&target->device->lock);
    map_table_thaw(target->table, is_child);
    pthread_mutex_unlock(&target->lock);
    pthread_mutex_unlock(&target->load_lock);
  }
  pthread_mutex_unlock(target_list_lock());
}

static void thaw_parent(void) { thaw(false); }
static void thaw_child(void) { thaw(true); }

void fork_guard_targets(void) { pthread_atfork(freeze, thaw_parent, thaw_child); }
