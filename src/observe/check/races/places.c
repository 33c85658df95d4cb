#include "observe/check/races/places.h"

#include "base/range_tree.h"
#include "observe/check/races/team_memory.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/slots.h"
#include "observe/check/records/state.h"

static RangeTree blocks; // each one's size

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
  if (objects_kind_at((void *)address) == CODE_DEVICE)
    return team_memory_holds(address) ? PLACE_TEAM : PLACE_STATIC;
  return shadow_at(states, address) & STATE_HOST ? PLACE_DEVICE : PLACE_UNKNOWN;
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

// A pointer with no section stands for all that follows it, as far as the nearest other.
static Storage storage_in_clause(uintptr_t address) {
  const Storages *items = present_root()->unmapped_items;
  const Storage *nearest = NULL;
  FOR_EACH (item, items) {
    bool may_hold = item->host <= address && (!item->size || address - item->host < item->size);
    if (may_hold && (!nearest || item->host > nearest->host)) nearest = item;
  }
  return nearest && (shadow_at(states, address) & STATE_HOST) ? *nearest : (Storage){0};
}

Storage places_storage_at(uintptr_t address) {
  const Local *local = local_holding(address);
  HOLD_RECORDS();
  if (local) return storage_of(local->extent, local->name, local->code);
  const Storage *storage = ledger_device_storage(address);
  if (storage) return *storage;
  const Extent block = block_holding(address);
  return block.begin ? storage_of(block, NULL, NULL) : storage_in_clause(address);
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
