// Entering a data environment: counts, new entries, attachments and uploads.
#include "openmp/map/internal.h"
#include "platform/sanitizer.h"

static Use *use_at(const Plan *plan, uint32_t index) {
  return index == NO_USE ? NULL : &plan->uses.items[index];
}

static MapEntry *pointer_holder(const MapTable *table, const MapItem *attachment) {
  MapEntry *entry = table_last_overlap(table, attachment->begin, attachment->begin + 1);
  return entry && entry_contains(entry, attachment->begin, sizeof(void *)) ? entry : NULL;
}

static Ticket *ticket_of(const MapEntry *entry) { return entry ? entry->ticket : NULL; }

static Error *survey_storage(Plan *plan, MapItem *item, Ticket **blocker) {
  TRY(refuse_impossible_size(item));
  // The elements that a mapper names lie in an array that it named first, and need no search.
  const Absent *around = &plan->largest_absent;
  if (!(item->flags & MAP_PRESENT) && item->begin >= around->begin &&
      fits_in(item->begin - around->begin, item->size, around->size))
    return NULL;
  MapEntry *entry = table_last_overlap(plan->table, item->begin, item->begin + item->size);
  if ((*blocker = ticket_of(entry))) return NULL;
  if (entry) {
    bool may_stick_out = (item->flags & MAP_IMPLICIT) && !(item->flags & MAP_PRESENT);
    if (!entry_contains(entry, item->begin, item->size)) {
      if (!may_stick_out) return refuse_extension(item, entry);
      plan->partial = item;
      plan->partial_size =
          MIN(entry->end, item->begin + item->size) - MAX(entry->begin, item->begin);
    }
    return plan_use(plan, entry, &item->use);
  }
  if (plan->is_unified && !(item->flags & MAP_CLOSE)) return NULL;
  if ((item->flags & MAP_PRESENT) && !plan->is_unified) return refuse_absence(item);
  // A null pointer stays null, unless it would have to be read.
  if (!item->base) return item->flags & (MAP_TO | MAP_FROM) ? refuse_null(item) : NULL;
  const Absent absent = {item->begin, item->size, (uint32_t)(item - plan->items.items)};
  if (absent.size > around->size) plan->largest_absent = absent;
  return VECTOR_PUSH(&plan->absent, absent);
}

// Compilers put an attachment right after the item for its target, which has been looked up.
static const MapItem *item_for_target(const Plan *plan, const MapItem *attachment) {
  if (attachment == plan->items.items) return NULL;
  const MapItem *before = attachment - 1;
  bool is_target = before->kind == ITEM_DATA && before->begin == attachment->target;
  return is_target && !(before->flags & MAP_IMPLICIT) ? before : NULL;
}

static Error *survey_item(Plan *plan, MapItem *item, Ticket **blocker) {
  const MapTable *table = plan->table;
  item->use = NO_USE;
  if (item->kind == ITEM_PRIVATE) return refuse_impossible_size(item);
  if (item->kind == ITEM_ATTACH) {
    MapEntry *holder = item->flags & MAP_ATTACH_IN_PRIVATE ? NULL : pointer_holder(table, item);
    *blocker = ticket_of(holder);
    if (!*blocker && !item_for_target(plan, item))
      *blocker = ticket_of(table_match_pointer(table, item->target));
    return holder && !*blocker ? plan_use(plan, holder, &item->use) : NULL;
  }
  if (item->size) return survey_storage(plan, item, blocker);
  const MapEntry *entry = table_match_pointer(table, item->begin);
  *blocker = ticket_of(entry);
  bool is_missed = !entry && item->begin && (item->flags & MAP_PRESENT) && !plan->is_unified;
  return is_missed ? refuse_absence(item) : NULL;
}

static Error *survey(Plan *plan, Ticket **blocker) {
  FOR_EACH (item, &plan->items) {
    TRY(survey_item(plan, item, blocker));
    if (*blocker) break;
  }
  return NULL;
}

static Error *use_if_any(Plan *plan, MapEntry *entry, uint32_t *index) {
  *index = NO_USE;
  return entry ? plan_use(plan, entry, index) : NULL;
}

// The value for the pointer's device copy: as far from the target as the host's pointer is.
static uintptr_t attached_value(const Plan *plan, const MapItem *attachment) {
  const Use *target = use_at(plan, attachment->target_use);
  return target ? entry_device_address(target->entry, attachment->base) : attachment->base;
}

static bool must_attach(const Plan *plan, const MapItem *item) {
  const Use *holder = use_at(plan, item->use), *target = use_at(plan, item->target_use);
  bool one_is_new = holder->is_new || (target && target->is_new);
  if (item->flags & MAP_ATTACH_IF_NEW) {
    if (!target && !plan->is_unified) return false;
    if (!one_is_new && !(item->flags & MAP_ALWAYS)) return false;
  }
  if (one_is_new || item->size > sizeof(void *)) return true;
  RangeHit known = range_tree_at_or_before(&plan->table->attachments, item->begin);
  return !known.found || known.key != item->begin ||
         (uintptr_t)known.value != attached_value(plan, item);
}

// An attachment that is not needed ends up with no use.
static Error *resolve_attachment(Plan *plan, MapItem *item, uint32_t latest_private) {
  if (item->flags & MAP_ATTACH_IN_PRIVATE)
    item->use = latest_private;
  else if (item->use == NO_USE &&
           plan->absent.count) // it may lie in an entry made since the survey
    TRY(use_if_any(plan, pointer_holder(plan->table, item), &item->use));
  if (item->use == NO_USE) return NULL;
  const MapItem *known = item_for_target(plan, item);
  if (known)
    item->target_use = known->use;
  else
    TRY(use_if_any(plan, table_match_pointer(plan->table, item->target), &item->target_use));
  if (!must_attach(plan, item))
    item->use = NO_USE;
  else if (!(item->flags & MAP_ATTACH_IN_PRIVATE))
    use_at(plan, item->use)->arrives = true;
  return NULL;
}

static Error *resolve_data(Plan *plan, MapItem *item) {
  // What had no entry in the survey may lie in one that this construct has made since.
  if (item->use == NO_USE && !item->size)
    TRY(use_if_any(plan, table_match_pointer(plan->table, item->begin), &item->use));
  else if (item->use == NO_USE)
    TRY(use_if_any(plan, table_last_overlap(plan->table, item->begin, item->begin + item->size),
                   &item->use));
  Use *use = use_at(plan, item->use);
  if (!use) return NULL;

  if (!(item->flags & MAP_UNCOUNTED)) {
    use->holds |= (item->flags & MAP_HOLD) != 0;
    use->counts |= !(item->flags & MAP_HOLD);
  }
  if ((item->flags & MAP_TO) && (use->is_new || (item->flags & MAP_ALWAYS)))
    TRY(plan_add_span(plan, &plan->sends, item->use, item, item->begin, item->size));
  if (!(item->flags & MAP_FROM) || plan->kind != CONSTRUCT_TARGET || !item->size) return NULL;
  use->returns = true;
  return plan_add_span(plan, &plan->returns, item->use, item, item->begin, item->size);
}

static Error *resolve_items(Plan *plan) {
  uint32_t latest_private = NO_USE;
  FOR_EACH (item, &plan->items) {
    if (item->kind == ITEM_DATA) TRY(resolve_data(plan, item));
    if (item->kind == ITEM_ATTACH) TRY(resolve_attachment(plan, item, latest_private));
    if (item->kind != ITEM_PRIVATE) continue;
    latest_private = item->use;
    if (item->use != NO_USE && (item->flags & MAP_TO))
      TRY(plan_add_span(plan, &plan->sends, item->use, item, item->begin, item->size));
  }
  return NULL;
}

// The step that cannot fail. However many items name an entry, each count changes by one.
static void take_references(Plan *plan) {
  FOR_EACH (use, &plan->uses) {
    use->entry->count += use->counts;
    use->entry->holds += use->holds;
    if (use->arrives) ticket_cover(&plan->arrival, use->entry);
    plan->has_arrivals |= use->arrives;
  }
}

static void discard_new_entries(Plan *plan) {
  FOR_EACH (use, &plan->uses) {
    if (!use->is_new) continue;
    if (!use->entry->is_private) table_remove(plan->table, use->entry);
    if (use->entry->block) use->entry->block->address = 0; // the caller frees what it allocated
  }
  ticket_close(&plan->arrival);
  plan_unpin_uses(plan);
}

static Error *enter(Plan *plan) {
  TRY(plan_survey(plan, survey));
  Error *error = layout_new_entries(plan);
  if (!error) error = resolve_items(plan);
  plan_pin_uses(plan);
  if (error)
    discard_new_entries(plan);
  else
    take_references(plan);
  return error;
}

Error *map_enter(Plan *plan) {
  lock_take(&plan->table->lock);
  return plan_unlock(plan, enter(plan));
}

void map_abandon(Plan *plan) {
  HOLD(&plan->table->lock);
  FOR_EACH (use, &plan->uses) {
    use->entry->count -= MIN(use->entry->count, use->counts);
    use->entry->holds -= use->holds;
  }
  discard_new_entries(plan);
}

static uintptr_t aligned_start(const Allocation *allocation) {
  return align_up(allocation->address, allocation->alignment);
}

static void guard(const MapEntry *entry, const Allocation *allocation) {
  sanitizer_forbid(allocation->address, entry->device);
  sanitizer_forbid(entry->device + (entry->end - entry->begin),
                   allocation->address + allocation->size);
}

static void fill_in_results(Plan *plan) {
  FOR_EACH (item, &plan->items) {
    if (item->result == NO_RESULT) continue;
    const Use *use = use_at(plan, item->use);
    bool is_null = !use && (item->flags & MAP_NULL_IF_ABSENT) && !plan->is_unified;
    plan->results.items[item->result] = use       ? entry_device_address(use->entry, item->base)
                                        : is_null ? 0
                                                  : item->base;
  }
}

// An upload of the pointer's own bytes is what writes the value: see pieces_from_spans.
static Error *record_attachment(Plan *plan, const MapItem *item) {
  MapEntry *holder = use_at(plan, item->use)->entry;
  if (holder->is_removed) return NULL;
  TRY(range_tree_put(holder->is_private ? &plan->private_attachments : &plan->table->attachments,
                     item->begin, (void *)attached_value(plan, item)));
  holder->has_attachments = true;
  return plan_add_span(plan, &plan->sends, item->use, item, item->begin, item->size);
}

static Error *place(Plan *plan) {
  FOR_EACH (allocation, &plan->allocations) allocation->block->address = allocation->address;
  FOR_EACH (use, &plan->uses) {
    if (!use->is_new) continue;
    use->entry->device += aligned_start(&plan->allocations.items[use->allocation]);
    if (UNLIKELY(plan->table->guards_entries))
      guard(use->entry, &plan->allocations.items[use->allocation]);
    plan_note_entry(plan, EVENT_MAPPED, use->entry);
  }
  FOR_EACH (item, &plan->items) {
    if (item->kind == ITEM_ATTACH && item->use != NO_USE) TRY(record_attachment(plan, item));
  }
  fill_in_results(plan);
  return pieces_from_spans(plan, &plan->sends, TO_DEVICE);
}

Error *map_place(Plan *plan) {
  // The address of a live entry never changes, and this plan's pins keep the entry.
  if (!plan->has_arrivals && !plan->allocations.count && !plan->sends.count) {
    fill_in_results(plan);
    return NULL;
  }
  lock_take(&plan->table->lock);
  return plan_unlock(plan, place(plan));
}

const MapItem *map_item_in_allocation(const Plan *plan, const Allocation *allocation) {
  const MapItem *largest = NULL;
  FOR_EACH (item, &plan->items) {
    const Use *use = use_at(plan, item->use);
    if (use && use->is_new && &plan->allocations.items[use->allocation] == allocation &&
        (!largest || item->size > largest->size))
      largest = item;
  }
  return largest;
}

bool map_arrivals_can_be_shared(const Plan *plan) {
  FOR_EACH (use, &plan->uses) {
    if (use->arrives && !(use->is_new && use->returns)) return true;
  }
  return false;
}

void map_publish_arrivals(Plan *plan) {
  HOLD(&plan->table->lock);
  ticket_close(&plan->arrival);
}
