#include "runtime/memory/address_table.h"

#include "base/arena.h"
#include "base/range_tree.h"
#include "platform/lock.h"

static Lock lock = LOCK(ADDRESS_TABLE);
static RangeTree trees[RANGE_ORIGIN_COUNT];
static Arena records = {sizeof(MemoryRange)};

Error *address_table_add(const MemoryRange *range) {
  HOLD(&lock);
  MemoryRange *record = range_tree_get(&trees[range->origin], range->address);
  if (!record) {
    if (!(record = arena_take(&records))) return error_out_of_host_memory();
    Error *error = range_tree_put(&trees[range->origin], range->address, record);
    if (error) {
      arena_give_back(&records, record);
      return error;
    }
  }
  *record = *range;
  return NULL;
}

bool address_table_remove(RangeOrigin origin, uintptr_t address) {
  HOLD(&lock);
  MemoryRange *record = range_tree_get(&trees[origin], address);
  if (!record) return false;
  range_tree_remove(&trees[origin], address);
  arena_give_back(&records, record);
  return true;
}

bool address_table_overlap(RangeOrigin origin, uintptr_t address, size_t size, MemoryRange *found) {
  HOLD(&lock);
  const MemoryRange *record = range_tree_at_or_before(&trees[origin], address + size - 1).value;
  if (!record || record->address + record->size <= address) return false;
  *found = *record;
  return true;
}

bool address_table_find(uintptr_t address, MemoryRange *found) {
  for (RangeOrigin origin = 0; origin < RANGE_ORIGIN_COUNT; origin++)
    if (address_table_overlap(origin, address, 1, found)) return true;
  return false;
}

bool address_table_next(RangeOrigin origin, MemoryRange *range) {
  HOLD(&lock);
  const MemoryRange *record = range_tree_at_or_after(&trees[origin], range->address + 1).value;
  if (record) *range = *record;
  return record;
}
