#include "openmp/abi/saved_base.h"

#include "base/range_tree.h"
#include "platform/lock.h"

static Lock lock = LOCK(SAVED_BASES);
static RangeTree bases; // by the element's address

Error *saved_base_keep(void *const *element) {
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
