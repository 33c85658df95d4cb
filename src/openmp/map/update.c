// target update: copies each item that lies in one entry, and changes no count.
#include "openmp/map/internal.h"
#include "wire/fortran_section.h"

static Error *survey_component(Plan *plan, const MapItem *item, const FortranDescriptor *component,
                               Ticket **blocker);

// The components that are mapped are those whose descriptors are attached.
static Error *survey_components(Plan *plan, const MapItem *item, uintptr_t at, uintptr_t end,
                                Ticket **blocker) {
  while (!*blocker) {
    RangeHit pointer = range_tree_at_or_after(&plan->table->attachments, at);
    if (!pointer.found || pointer.key + sizeof(FortranDescriptor) > end) break;
    const FortranDescriptor *component = (const FortranDescriptor *)pointer.key;
    if (component->version == FORTRAN_DESCRIPTOR_VERSION &&
        component->attribute == FORTRAN_ALLOCATABLE && component->base)
      TRY(survey_component(plan, item, component, blocker));
    at = pointer.key + sizeof(void *);
  }
  return NULL;
}

static Error *add_range(Plan *plan, const MapItem *item, MapEntry *entry, uintptr_t begin,
                        uintptr_t end, Ticket **blocker) {
  uint32_t use;
  TRY(plan_use(plan, entry, &use));
  Spans *spans = item->flags & MAP_TO ? &plan->sends : &plan->returns;
  TRY(plan_add_span(plan, spans, use, item, begin, end - begin));
  if (!(item->flags & MAP_WITH_COMPONENTS) || !entry->has_attachments) return NULL;
  return survey_components(plan, item, begin, end, blocker);
}

// Only sections of it may be mapped.
static Error *survey_component(Plan *plan, const MapItem *item, const FortranDescriptor *component,
                               Ticket **blocker) {
  size_t size = (size_t)component->element_size;
  for (size_t d = 0; d < component->rank; d++) size *= (size_t)component->dimensions[d].extent;
  uintptr_t begin = (uintptr_t)component->base, end = begin + size;
  while (begin < end && !*blocker) {
    MapEntry *entry = table_last_overlap(plan->table, begin, end);
    if (!entry || (*blocker = entry->ticket)) break;
    TRY(add_range(plan, item, entry, MAX(begin, entry->begin), MIN(end, entry->end), blocker));
    end = entry->begin;
  }
  return NULL;
}

static Error *survey_range(Plan *plan, const MapItem *item, uintptr_t begin, Ticket **blocker) {
  MapEntry *entry = table_last_overlap(plan->table, begin, begin + item->size);
  if (entry && (*blocker = entry->ticket)) return NULL;
  if (!entry || !entry_contains(entry, begin, item->size))
    return (item->flags & MAP_PRESENT) && !plan->is_unified ? refuse_absence(item) : NULL;
  return add_range(plan, item, entry, begin, begin + item->size, blocker);
}

static Error *add_rows(Plan *plan, const MapItem *item, MapEntry *entry) {
  uint32_t use;
  TRY(plan_use(plan, entry, &use));
  const Rows rows = {entry_device_address(entry, item->begin),
                     (void *)item->begin,
                     item->size,
                     item->row_count,
                     item->pitch,
                     item->pitch};
  Direction direction = item->flags & MAP_TO ? TO_DEVICE : TO_HOST;
  if (entry_is_constant(entry, item->begin, direction)) return NULL;
  RowSets *sets = direction == TO_DEVICE ? &plan->row_uploads : &plan->row_downloads;
  return VECTOR_PUSH(sets, rows);
}

// Rows in one entry with no attached pointer stay one strided copy. Others go one by one.
static Error *survey_rows(Plan *plan, const MapItem *item, Ticket **blocker) {
  MapItem extent = *item;
  if (__builtin_mul_overflow(item->row_count - 1, item->pitch, &extent.size) ||
      __builtin_add_overflow(extent.size, item->size, &extent.size))
    extent.size = SIZE_MAX;
  TRY(refuse_impossible_size(&extent));
  MapEntry *entry = table_last_overlap(plan->table, item->begin, item->begin + extent.size);
  if (!entry) return survey_range(plan, item, item->begin, blocker);
  if ((*blocker = entry->ticket)) return NULL;
  if (entry_contains(entry, item->begin, extent.size) && !entry->has_attachments)
    return add_rows(plan, item, entry);
  for (size_t row = 0; row < item->row_count && !*blocker; row++)
    TRY(survey_range(plan, item, item->begin + row * item->pitch, blocker));
  return NULL;
}

static Error *survey(Plan *plan, Ticket **blocker) {
  FOR_EACH (item, &plan->items) {
    if (item->kind != ITEM_DATA || !item->size) continue;
    TRY(refuse_impossible_size(item));
    // The item that stands for a struct's members has no direction, and covers the gaps between
    // them.
    if (!(item->flags & (MAP_TO | MAP_FROM))) continue;
    TRY(item->row_count ? survey_rows(plan, item, blocker)
                        : survey_range(plan, item, item->begin, blocker));
    if (*blocker) break;
  }
  return NULL;
}

static Error *note_rows(Plan *plan, const RowSets *sets, Direction direction) {
  FOR_EACH (rows, sets) {
    const MapEntry *entry =
        table_last_overlap(plan->table, (uintptr_t)rows->host, (uintptr_t)rows->host + 1);
    TRY(plan_note_copy(
        plan,
        &(Span){rows->device, (uintptr_t)rows->host, rows->size * rows->count, .name = entry->name},
        direction));
  }
  return NULL;
}

static Error *update(Plan *plan) {
  TRY(plan_survey(plan, survey));
  TRY(pieces_from_spans(plan, &plan->sends, TO_DEVICE));
  TRY(pieces_from_spans(plan, &plan->returns, TO_HOST));
  if (UNLIKELY(plan->scope)) {
    TRY(note_rows(plan, &plan->row_uploads, TO_DEVICE));
    TRY(note_rows(plan, &plan->row_downloads, TO_HOST));
  }
  plan_pin_uses(plan);
  return NULL;
}

Error *map_update(Plan *plan) {
  lock_take(&plan->table->lock);
  return plan_unlock(plan, update(plan));
}
