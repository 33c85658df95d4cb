#include "openmp/abi/saved_base.h"

#include "base/range_tree.h"
#include "platform/lock.h"

static pthread_mutex_t lock = LOCK_INITIALIZER; // a leaf
static RangeTree bases;                         // by the element's address

static void take_lock(void) { pthread_mutex_lock(&lock); }
static void drop_lock(void) { pthread_mutex_unlock(&lock); }
static void guard_forks(void) { pthread_atfork(take_lock, drop_lock, drop_lock); }

Error *saved_base_keep(void *const *element) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, guard_forks);
  HOLD(&lock);
  return range_tree_put(&bases, (uintptr_t)element, *element);
}

uintptr_t saved_base_take(void *const *element) {
  HOLD(&lock);
  RangeHit kept = range_tree_at_or_before(&bases, (uintptr_t)element);
  if (!kept.found || kept.key != (uintptr_t)element) return (uintptr_t)*element;
  range_tree_remove(&bases, kept.key);
  return (uintptr_t)kept.value;
}
