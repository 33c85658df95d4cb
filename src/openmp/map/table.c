#include "openmp/map/table.h"

#include "openmp/map/internal.h"

#include <inttypes.h>

Error *map_table_create(bool fork_awaits_copies, MapTable **made) {
  MapTable *table = malloc(sizeof *table);
  if (!table) return error_out_of_host_memory();
  *table = (MapTable){
      .lock = LOCK(MAP_TABLE, .at_fork = fork_awaits_copies ? ticket_await_all_for_fork : NULL),
      .entry_arena = ARENA_OF(MapEntry),
      .block_arena = ARENA_OF(MapBlock),
  };
  *made = table;
  return NULL;
}

void map_table_destroy(MapTable *table) {
  range_tree_destroy(&table->entries);
  range_tree_destroy(&table->attachments);
  arena_destroy(&table->entry_arena);
  arena_destroy(&table->block_arena);
  lock_destroy(&table->lock);
  free(table);
}

void map_table_keep_entries_apart(MapTable *table) { table->keeps_entries_apart = true; }

void map_table_guard_entries(MapTable *table) {
  table->keeps_entries_apart = table->guards_entries = true;
}

MapEntry *table_last_overlap(const MapTable *table, uintptr_t begin, uintptr_t end) {
  MapEntry *entry = range_tree_at_or_before(&table->entries, end - 1).value;
  return entry && entry->end > begin ? entry : NULL;
}

// After map(p[5:10]), p itself must still find the section: an entry's reach extends to its base.
MapEntry *table_match_pointer(const MapTable *table, uintptr_t pointer) {
  if (!pointer) return NULL;
  MapEntry *before = range_tree_at_or_before(&table->entries, pointer).value;
  if (before && pointer < before->end) return before;
  MapEntry *after = range_tree_at_or_after(&table->entries, pointer).value;
  if (after && after->base <= pointer) return after;
  return before && pointer <= before->base ? before : NULL;
}

void table_remove(MapTable *table, MapEntry *entry) {
  while (entry->has_attachments) {
    RangeHit pointer = range_tree_at_or_after(&table->attachments, entry->begin);
    if (!pointer.found || pointer.key >= entry->end) break;
    range_tree_remove(&table->attachments, pointer.key);
  }
  range_tree_remove(&table->entries, entry->begin);
  table->global_count -= entry->binding == BINDING_GLOBAL;
  entry->is_removed = true;
  entry->ticket = NULL;
}

uintptr_t table_dispose(MapTable *table, MapEntry *entry) {
  MapBlock *block = entry->block;
  arena_give_back(&table->entry_arena, entry);
  if (!block || --block->entry_count) return 0;
  uintptr_t address = block->address;
  arena_give_back(&table->block_arena, block);
  return address;
}

// The last entry that overlaps the range, once no ticket is on it.
static Error *find_settled(MapTable *table, uintptr_t begin, size_t size, MapEntry **found) {
  while ((*found = table_last_overlap(table, begin, begin + size)) && (*found)->ticket)
    TRY(ticket_await(table, (*found)->ticket));
  return NULL;
}

Error *map_bind_storage(MapTable *table, Binding binding, uintptr_t host, size_t size,
                        uintptr_t device, const char *name) {
  TRY(refuse_impossible_size(&(MapItem){.begin = host, .size = size}));
  HOLD(&table->lock);
  MapEntry *entry;
  TRY(find_settled(table, host, size, &entry));
  if (entry && entry->begin == host && entry->end == host + size && entry->device == device)
    return NULL;
  if (entry)
    return error_new(ERROR_INVALID, "the %zu bytes at 0x%" PRIxPTR " overlap a mapping", size,
                     host);

  if (!(entry = arena_take(&table->entry_arena))) return error_out_of_host_memory();
  *entry = (MapEntry){host, host + size, host, device, name, .binding = binding};
  Error *error = range_tree_put(&table->entries, host, entry);
  if (error)
    table_dispose(table, entry);
  else
    table->global_count += binding == BINDING_GLOBAL;
  return error;
}

Error *map_unbind_storage(MapTable *table, Binding binding, uintptr_t host) {
  HOLD(&table->lock);
  MapEntry *entry;
  TRY(find_settled(table, host, 1, &entry));
  if (!entry || entry->begin != host || entry->binding != binding)
    return error_new(ERROR_INVALID, "0x%" PRIxPTR " is not associated with device memory", host);
  if (entry->holds)
    return error_new(ERROR_INVALID, "0x%" PRIxPTR " is held by an ompx_hold clause", host);
  table_remove(table, entry);
  if (!entry->pins) table_dispose(table, entry);
  return NULL;
}

Error *map_fix_pointer(MapTable *table, uintptr_t host) {
  HOLD(&table->lock);
  MapEntry *entry;
  TRY(find_settled(table, host, 1, &entry));
  if (!entry || !entry_contains(entry, host, sizeof(void *))) return NULL;
  entry->has_attachments = true;
  return range_tree_put(&table->attachments, host, *(void **)host);
}

Error *map_translate(MapTable *table, uintptr_t host, uintptr_t *device) {
  HOLD(&table->lock);
  MapEntry *entry;
  TRY(find_settled(table, host, 1, &entry));
  *device = entry ? entry_device_address(entry, host) : 0;
  return NULL;
}

Error *map_translate_part(MapTable *table, uintptr_t host, size_t size, uintptr_t *device) {
  HOLD(&table->lock);
  MapEntry *entry;
  TRY(find_settled(table, host, 1, &entry));
  if (!entry && size) TRY(find_settled(table, host, size, &entry));
  *device = entry ? entry_device_address(entry, host) : 0;
  return NULL;
}

bool map_holds_data(MapTable *table) {
  HOLD(&table->lock);
  return table->entries.count > table->global_count;
}

bool map_find_nearest(MapTable *table, uintptr_t device, Mapping *nearest) {
  if (!lock_try(&table->lock)) return false;
  uintptr_t least = UINTPTR_MAX;
  const MapEntry *entry;
  for (uintptr_t at = 0; (entry = range_tree_at_or_after(&table->entries, at).value);) {
    size_t size = entry->end - entry->begin;
    uintptr_t distance = device < entry->device ? entry->device - device
                                                : device - MIN(device, entry->device + size);
    if (distance < least)
      *nearest = (Mapping){entry->begin, entry->device, size, entry->name, entry->site};
    least = MIN(least, distance);
    at = entry->end;
  }
  lock_release(&table->lock);
  return least != UINTPTR_MAX;
}
