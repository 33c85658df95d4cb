#include "observe/check/schedule/locks.h"

#include "observe/check/races/agents.h"
#include "observe/check/records/state.h"
#include "wire/race_marks.h"

typedef struct {
  const void *lock;
  const Agent *owner, *root;
  int depth;
} Hold;

// Under the kernels' lock. A thread outside any kernel is alone, and takes none.
static VECTOR(Hold) holds;

static Hold *hold_on(const void *lock) {
  FOR_EACH (hold, &holds)
    if (hold->lock == lock) return hold;
  return NULL;
}

static void drop(Hold *hold) { *hold = holds.items[--holds.count]; }

void locks_end_kernel(void) {
  for (size_t i = holds.count; i-- > 0;)
    if (holds.items[i].root == present_root()) drop(&holds.items[i]);
}

// Returns how often the caller now holds it.
static int try_lock(const void *lock, bool nests) {
  if (!present_is_caller()) return 1;
  present_poll();
  Hold *hold = hold_on(lock);
  if (hold) return nests && hold->owner == present.agent ? ++hold->depth : 0;
  check_require(VECTOR_PUSH(&holds, (Hold){lock, present.agent, present_root(), 1}));
  present.agent->locks++;
  agents_acquire(*order_latest_release(SCOPE_TEAM, lock));
  return 1;
}

static int test_lock(const void *lock) { return try_lock(lock, false); }
static int test_nest_lock(const void *lock) { return try_lock(lock, true); }

static void set_lock(const void *lock) {
  while (!test_lock(lock)) present.agent->give_way();
}

static void set_nest_lock(const void *lock) {
  while (!test_nest_lock(lock)) present.agent->give_way();
}

static void unset_lock(const void *lock) {
  Hold *hold = present_is_caller() ? hold_on(lock) : NULL;
  if (!hold || --hold->depth) return;
  drop(hold);
  present.agent->locks -= present.agent->locks > 0;
  *order_latest_release(SCOPE_TEAM, lock) = agents_release();
}

static void reset_lock(const void *lock) {
  Hold *hold = present_is_caller() ? hold_on(lock) : NULL;
  if (hold) drop(hold);
}

static void reset_lock_with_hint(const void *lock, uintptr_t hint) { reset_lock(lock); }

static void critical(const Ident *ident, int32_t thread, const void *name) { set_lock(name); }
static void end_critical(const Ident *ident, int32_t thread, const void *name) { unset_lock(name); }

static void critical_with_hint(const Ident *ident, int32_t thread, const void *name,
                               uint32_t hint) {
  set_lock(name);
}

// C++ guards the initialization of a static variable, whose first byte then tells that it is done.
static int guard_acquire(const bool *guard) {
  set_lock(guard);
  agents_note_atomic((uintptr_t)guard, 1, ATOMIC_OBSERVES | ATOMIC_ACQUIRES, NULL);
  if (*guard) unset_lock(guard);
  return !*guard;
}

static void guard_release(bool *guard) {
  agents_note_atomic((uintptr_t)guard, 1, ATOMIC_WRITES | ATOMIC_RELEASES, NULL);
  *guard = true;
  unset_lock(guard);
}

// Fortran code that does not use omp_lib calls the names that end in an underscore.
#define ROUTINE(name, function)                                                                    \
  CPU_IMPORT(omp_##name, function), CPU_IMPORT(omp_##name##_, function)

const CpuImport locks_imports[] = {
    CPU_IMPORT(__kmpc_critical, critical),
    CPU_IMPORT(__kmpc_critical_with_hint, critical_with_hint),
    CPU_IMPORT(__kmpc_end_critical, end_critical),
    ROUTINE(init_lock, reset_lock),
    ROUTINE(init_lock_with_hint, reset_lock_with_hint),
    ROUTINE(destroy_lock, reset_lock),
    ROUTINE(set_lock, set_lock),
    ROUTINE(test_lock, test_lock),
    ROUTINE(unset_lock, unset_lock),
    ROUTINE(init_nest_lock, reset_lock),
    ROUTINE(init_nest_lock_with_hint, reset_lock_with_hint),
    ROUTINE(destroy_nest_lock, reset_lock),
    ROUTINE(set_nest_lock, set_nest_lock),
    ROUTINE(test_nest_lock, test_nest_lock),
    ROUTINE(unset_nest_lock, unset_lock),
    CPU_IMPORT(__cxa_guard_acquire, guard_acquire),
    CPU_IMPORT(__cxa_guard_release, guard_release),
    CPU_IMPORT(__cxa_guard_abort, unset_lock),
    {0},
};
