#include "observe/check/races/places.h"

#include "base/range_tree.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/slots.h"
#include "observe/check/records/state.h"

static RangeTree blocks; // each one's size

static VECTOR(Extent) team_memories; // under the records' lock

void places_add_team_memory(Extent extent) {
  HOLD_RECORDS();
  if (extent.begin) check_require(VECTOR_PUSH(&team_memories, extent));
}

static bool is_team_memory(uintptr_t address) {
  HOLD_RECORDS();
  FOR_EACH (extent, &team_memories)
    if (extent_holds(*extent, address)) return true;
  return false;
}

static const Agent *ancestor_holding(uintptr_t address) {
  const Agent *agent = present.agent->parent;
  while (agent && !extent_holds(agent->stack, address)) agent = agent->parent;
  return agent;
}

static Extent block_holding(uintptr_t address) {
  const RangeHit hit = range_tree_at_or_before(&blocks, address);
  const Extent block = extent_of(hit.key, (size_t)hit.value);
  return hit.found && extent_holds(block, address) ? block : (Extent){0};
}

PlaceKind places_kind_at(uintptr_t address) {
  if (slots_hold(address)) return PLACE_DEVICE;
  if (ancestor_holding(address)) return PLACE_STACK;
  if (block_holding(address).begin) return PLACE_HEAP;
  bool is_global = objects_kind_at((void *)address) == CODE_DEVICE;
  if (is_global && is_team_memory(address)) return PLACE_TEAM;
  return is_global || (shadow_at(states, address) & STATE_HOST) ? PLACE_DEVICE : PLACE_UNKNOWN;
}

static Storage storage_of(Extent extent, const char *name, const void *code) {
  const Origin origin = {.variable = ledger_intern(name), .spot.caller = code};
  return (Storage){origin, extent.begin, extent.begin, extent.begin, extent_size(extent)};
}

static const Local *local_holding(uintptr_t address) {
  for (const Agent *agent = present.agent; agent; agent = agent->parent) {
    FOR_EACH (local, &agent->locals)
      if (extent_holds(local->extent, address)) return local;
  }
  return NULL;
}

Storage places_storage_at(uintptr_t address) {
  const Local *local = local_holding(address);
  HOLD_RECORDS();
  if (local) return storage_of(local->extent, local->name, local->code);
  const Storage *storage = ledger_device_storage(address);
  return storage ? *storage : storage_of(block_holding(address), NULL, NULL);
}

// Those that it overlaps belong to functions that have returned.
void places_add_local(const Local *local) {
  Agent *agent = present.agent;
  size_t kept = 0;
  FOR_EACH (old, &agent->locals)
    if (!extents_overlap(old->extent, local->extent)) agent->locals.items[kept++] = *old;
  agent->locals.count = kept;
  check_require(VECTOR_PUSH(&agent->locals, *local));
}

void places_add_block(Extent block) {
  history_forget(block);
  check_require(range_tree_put(&blocks, block.begin, (void *)extent_size(block)));
}

void places_remove_block(uintptr_t start) { range_tree_remove(&blocks, start); }
