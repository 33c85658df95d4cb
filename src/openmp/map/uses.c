// What all kinds of plan share: their uses of entries, and their events.
#include "openmp/map/internal.h"

static void warm_entries(const Plan *plan) {
  enum { LARGEST_CACHED_TABLE = 8192 };
  if (plan->table->entries.count <= LARGEST_CACHED_TABLE) return;
  uintptr_t keys[RANGE_TREE_MOST_WARMED];
  size_t count = 0;
  for (size_t i = 0; i < plan->items.count && count < COUNT_OF(keys); i++)
    if (plan->items.items[i].kind == ITEM_DATA) keys[count++] = plan->items.items[i].begin;
  if (count > 1) range_tree_warm(&plan->table->entries, keys, count, sizeof(MapEntry));
}

// A waiting plan has no pin, reference or ticket, so waiting cannot deadlock.
Error *plan_survey(Plan *plan, Survey *survey) {
  warm_entries(plan);
  for (;;) {
    plan->uses.count = plan->absent.count = plan->sends.count = plan->returns.count = 0;
    plan->row_uploads.count = plan->row_downloads.count = 0;
    plan->largest_absent = (Absent){0};
    plan->partial = NULL;
    Ticket *blocker = NULL;
    TRY(survey(plan, &blocker));
    if (!blocker) return NULL;
    TRY(ticket_await(plan->table, blocker));
  }
}

// The entry's hint may be left over from another plan, so it counts only if it leads back here.
Error *plan_use(Plan *plan, MapEntry *entry, uint32_t *index) {
  if (entry->use >= plan->uses.count || plan->uses.items[entry->use].entry != entry) {
    // Room to free its block, so that ending a plan cannot fail.
    TRY(VECTOR_RESERVE(&plan->frees, plan->uses.count + 1));
    TRY(VECTOR_PUSH(&plan->uses, (Use){.entry = entry}));
    entry->use = (uint32_t)plan->uses.count - 1;
  }
  *index = entry->use;
  return NULL;
}

void plan_pin_uses(Plan *plan) {
  FOR_EACH (use, &plan->uses) use->entry->pins++;
}

static Span whole(const MapEntry *entry) {
  return (Span){entry->device, entry->begin, entry->end - entry->begin, .name = entry->name};
}

void plan_unpin(Plan *plan, MapEntry *entry) {
  if (--entry->pins || !(entry->is_removed || entry->is_private)) return;
  if (entry->block && entry->block->address) plan_note_entry(plan, EVENT_UNMAPPED, entry);
  uintptr_t unused = table_dispose(plan->table, entry);
  if (unused) VECTOR_PUT(&plan->frees, unused);
}

void plan_unpin_uses(Plan *plan) {
  FOR_EACH (use, &plan->uses) plan_unpin(plan, use->entry);
  plan->uses.count = 0;
}

Error *plan_add_span(Plan *plan, Spans *spans, uint32_t use, const MapItem *item, uintptr_t begin,
                     size_t size) {
  Use *notes = &plan->uses.items[use];
  uintptr_t first = MAX(begin, notes->entry->begin), end = MIN(begin + size, notes->entry->end);
  if (first >= end) return NULL;
  bool always = item->flags & MAP_ALWAYS;

  // A mapper names each element of an array in turn, and they make one span.
  uint32_t *hint = spans == &plan->sends ? &notes->latest_send : &notes->latest_return;
  Span *latest = *hint < spans->count ? &spans->items[*hint] : NULL;
  if (latest && latest->use == use && latest->always == always &&
      first - latest->host <= latest->size) {
    latest->size = MAX(latest->size, end - latest->host);
    return NULL;
  }
  *hint = (uint32_t)spans->count;
  return VECTOR_PUSH(spans, (Span){0, first, end - first, item->name, use, always});
}

static Event event_about(const Plan *plan, EventKind kind, const Span *span, Direction direction) {
  return (Event){
      kind, plan->device, plan->site, plan->scope,
      .data = {span->name, span->host, span->device, span->size, direction == TO_DEVICE}};
}

Error *plan_note_copy(Plan *plan, const Span *span, Direction direction) {
  if (!plan->scope) return NULL;
  Events *noted = direction == TO_DEVICE ? &plan->noted_uploads : &plan->noted_downloads;
  return VECTOR_PUSH(noted, event_about(plan, EVENT_COPY, span, direction));
}

// An event that there is no memory for is lost, rather than the construct.
void plan_note_entry(Plan *plan, EventKind kind, const MapEntry *entry) {
  if (!plan->scope || entry->is_private) return;
  const Span span = whole(entry);
  error_free(VECTOR_PUSH(&plan->events, event_about(plan, kind, &span, TO_HOST)));
}

Error *plan_unlock(Plan *plan, Error *error) {
  lock_release(&plan->table->lock);
  FOR_EACH (event, &plan->events) event_deliver(event);
  plan->events.count = 0;
  return error;
}
