// Leaving a data environment: references go, and an entry that loses its last is copied back.
#include "openmp/map/internal.h"

static bool has_references(const Use *use) { return use->counts || use->holds; }

// Another thread's `delete` may have taken this construct's reference already.
static uint32_t count_after(const Use *use) {
  return use->deletes ? 0 : use->entry->count - MIN(use->entry->count, use->counts);
}

static uint32_t holds_after(const Use *use) {
  return use->entry->holds - MIN(use->entry->holds, use->holds);
}

bool use_is_last_holder(const Use *use) {
  const MapEntry *entry = use->entry;
  return has_references(use) && !entry->binding && !entry->is_removed && !count_after(use) &&
         !holds_after(use);
}

void use_drop_references(Plan *plan, Use *use) {
  MapEntry *entry = use->entry;
  bool is_last = use_is_last_holder(use);
  entry->count = count_after(use);
  entry->holds = holds_after(use);
  use->counts = use->holds = use->deletes = false;
  use->is_leaving = is_last;
  if (is_last && use->returns)
    ticket_cover(&plan->departure, entry);
  else if (is_last)
    table_remove(plan->table, entry);
  if (is_last && use->returns && entry->pins > 1)
    plan->follows_others |= entry->pins > 1 + plan_keeps(plan, entry);
}

// Plans the returns that are due, and keeps those that a later release may make due.
static Error *plan_downloads(Plan *plan) {
  size_t kept = 0;
  plan->downloads.count = 0;
  FOR_EACH (span, &plan->returns) {
    const Use *use = &plan->uses.items[span->use];
    if (span->always || use->is_leaving)
      TRY(VECTOR_PUSH(&plan->ready, *span));
    else if (has_references(use))
      plan->returns.items[kept++] = *span;
  }
  plan->returns.count = kept;
  return pieces_from_spans(plan, &plan->ready, TO_HOST);
}

static Error *survey_entry(Plan *plan, const MapItem *item, MapEntry *entry) {
  uint32_t index;
  TRY(plan_use(plan, entry, &index));
  Use *use = &plan->uses.items[index];
  use->holds |= (item->flags & MAP_HOLD) != 0;
  use->counts |= !(item->flags & MAP_HOLD);
  use->deletes |= (item->flags & (MAP_DELETE | MAP_HOLD)) == MAP_DELETE;
  if (!(item->flags & MAP_FROM) || !item->size) return NULL;
  use->returns = true;
  return plan_add_span(plan, &plan->returns, index, item, item->begin, item->size);
}

// An item that lies in no one entry is not present. But an implicit one stands for whatever parts
// of it are mapped.
static Error *survey_item(Plan *plan, const MapItem *item, Ticket **blocker) {
  TRY(refuse_impossible_size(item));
  const MapTable *table = plan->table;
  MapEntry *entry = item->size ? table_last_overlap(table, item->begin, item->begin + item->size)
                               : table_match_pointer(table, item->begin);
  if (entry && item->size && !(item->flags & MAP_IMPLICIT) &&
      !entry_contains(entry, item->begin, item->size))
    entry = NULL;
  if (!entry && item->begin && (item->flags & MAP_PRESENT) && !plan->is_unified)
    return refuse_absence(item);
  while (entry && !(*blocker = entry->ticket)) {
    TRY(survey_entry(plan, item, entry));
    if (!item->size || entry->begin <= item->begin) break;
    entry = table_last_overlap(table, item->begin, entry->begin);
  }
  return NULL;
}

static Error *survey(Plan *plan, Ticket **blocker) {
  FOR_EACH (item, &plan->items) {
    if (item->kind != ITEM_DATA || (item->flags & MAP_UNCOUNTED)) continue;
    TRY(survey_item(plan, item, blocker));
    if (*blocker) break;
  }
  return NULL;
}

static Error *exit_data(Plan *plan) {
  TRY(plan_survey(plan, survey));
  plan_pin_uses(plan);
  FOR_EACH (use, &plan->uses) use_drop_references(plan, use);
  return plan_downloads(plan);
}

Error *map_exit(Plan *plan) {
  lock_take(&plan->table->lock);
  return plan_unlock(plan, exit_data(plan));
}

static Error *leave_early(Plan *plan) {
  bool arrivals_remain = false;
  FOR_EACH (use, &plan->uses) {
    const Ticket *ticket = use->entry->ticket;
    if (use->returns && use_is_last_holder(use) && (!ticket || ticket == &plan->arrival))
      use_drop_references(plan, use);
    arrivals_remain |= use->entry->ticket == &plan->arrival;
  }
  // Whoever waits for the arrivals must move on to the departure, which may be offered to them.
  if (!arrivals_remain && plan->arrival.state == TICKET_OWNED) ticket_close(&plan->arrival);
  return plan_downloads(plan);
}

Error *map_leave_early(Plan *plan) {
  if (!plan->returns.count) return NULL;
  lock_take(&plan->table->lock);
  return plan_unlock(plan, leave_early(plan));
}

// Another construct may be attaching a pointer in an entry that is about to go.
static Ticket *ticket_in_the_way(const Plan *plan) {
  FOR_EACH (use, &plan->uses) {
    if (use->entry->ticket && use_is_last_holder(use)) return use->entry->ticket;
  }
  return NULL;
}

static Error *conclude(Plan *plan) {
  ticket_close(&plan->arrival);
  ticket_close(&plan->departure);
  plan->downloads.count = 0;
  if (plan->kind == CONSTRUCT_TARGET) {
    for (Ticket *ticket; (ticket = ticket_in_the_way(plan));)
      TRY(ticket_await(plan->table, ticket));
    FOR_EACH (use, &plan->uses) use_drop_references(plan, use);
    TRY(plan_downloads(plan));
    if (plan->downloads.count) return NULL;
    ticket_close(&plan->departure);
  }
  plan_unpin_uses(plan);
  return NULL;
}

Error *map_conclude(Plan *plan) {
  if (!plan->uses.count) return NULL;
  lock_take(&plan->table->lock);
  return plan_unlock(plan, conclude(plan));
}
