// From the bytes that clauses name to the disjoint pieces that move.
//
// A struct {n, *data, tag} with `data` attached goes up as three pieces, the middle one read from
// the device's value of the pointer, and comes back as two. The host's pointer is never written, so
// nothing has to be restored. The pieces lie side by side, and a queue moves them in one copy.
#include "openmp/map/internal.h"

#include <string.h>

typedef struct {
  Plan *plan;
  Direction direction;
  Pieces *pieces;
  const Use *previous; // of the last piece
} Emitter;

// A NULL `host` stands for the next of the plan's pointer values.
static Error *emit(Emitter *emitter, const Use *use, uintptr_t at, size_t size, void *host) {
  const MapEntry *entry = use->entry;
  Piece piece = {entry_device_address(entry, at), host, size, false, false};
  const Use *previous = emitter->previous;
  if (previous) {
    const Piece *last = &emitter->pieces->items[emitter->pieces->count - 1];
    piece.in_same_allocation =
        previous == use || (entry->block && entry->block == previous->entry->block);
    // A new entry's block is all new, so it holds nothing yet that an upload could destroy.
    piece.joins_previous =
        piece.in_same_allocation &&
        (emitter->direction == TO_HOST || use->is_new || last->device + last->size == piece.device);
  }
  emitter->previous = use;
  return VECTOR_PUSH(emitter->pieces, piece);
}

// The bytes [at, end) of the attached pointer: all of it, unless a clause cuts through it.
static Error *emit_pointer(Emitter *emitter, const Use *use, RangeHit pointer, uintptr_t at,
                           uintptr_t end) {
  if (emitter->direction == TO_HOST) return NULL;
  uintptr_t bytes = 0;
  memcpy(&bytes, (char *)&pointer.value + (at - pointer.key), end - at);
  TRY(VECTOR_PUSH(&emitter->plan->pointer_values, bytes));
  return emit(emitter, use, at, end - at, NULL);
}

static Error *emit_span(Emitter *emitter, const Span *span) {
  Plan *plan = emitter->plan;
  const Use *use = &plan->uses.items[span->use];
  const RangeTree *attachments =
      use->entry->is_private ? &plan->private_attachments : &plan->table->attachments;
  uintptr_t at = span->host, end = at + span->size;
  while (use->entry->has_attachments && at < end) {
    RangeHit pointer = range_tree_at_or_after(attachments, at - (sizeof(void *) - 1));
    if (!pointer.found || pointer.key >= end) break;
    if (pointer.key > at) TRY(emit(emitter, use, at, pointer.key - at, (void *)at));
    uintptr_t past = MIN(pointer.key + sizeof(void *), end);
    TRY(emit_pointer(emitter, use, pointer, MAX(at, pointer.key), past));
    at = past;
  }
  return at < end ? emit(emitter, use, at, end - at, (void *)at) : NULL;
}

static int by_device_address(const void *left, const void *right) {
  const Span *a = left, *b = right;
  if (a->device != b->device) return a->device < b->device ? -1 : 1;
  return (a->size < b->size) - (a->size > b->size);
}

Error *pieces_from_spans(Plan *plan, Spans *spans, Direction direction) {
  FOR_EACH (span, spans)
    span->device = entry_device_address(plan->uses.items[span->use].entry, span->host);
  VECTOR_SORT(spans, by_device_address);
  const Span *all = spans->items;
  size_t count = spans->count;
  spans->count = 0;

  Emitter emitter = {plan, direction, direction == TO_DEVICE ? &plan->uploads : &plan->downloads,
                     NULL};
  for (size_t first = 0, next; first < count; first = next) {
    Span run = all[first];
    for (next = first + 1;
         next < count && all[next].use == run.use && all[next].host <= run.host + run.size; next++)
      run.size = MAX(run.size, all[next].host + all[next].size - run.host);
    if (entry_is_constant(plan->uses.items[run.use].entry, run.host, direction)) continue;
    TRY(plan_note_copy(plan, &run, direction));
    TRY(emit_span(&emitter, &run));
  }

  // Only now has the array of values stopped moving.
  uintptr_t *value = plan->pointer_values.items;
  FOR_EACH (piece, emitter.pieces) {
    if (!piece->host) piece->host = value++;
  }
  return NULL;
}
