// Shared by the files of src/openmp/map. Unless it says otherwise, a function needs the table's
// lock.
#pragma once

#include "base/arena.h"
#include "openmp/map/plan.h"
#include "platform/lock.h"
#include "platform/segment.h"

struct MapBlock {
  uintptr_t address;
  size_t entry_count;
};

// An entry is arriving while it carries the arrival ticket of the plan that made it, live while it
// carries none (or another's, during an attachment), and leaving under a departure ticket. It is
// then removed, and is freed when its last pin goes.
struct MapEntry {
  uintptr_t begin, end;
  uintptr_t base;          // a pointer between this and `begin` finds the entry too
  uintptr_t device;        // until map_place, an offset in the block
  const char *name, *site; // of the clause and construct that made it
  MapBlock *block;         // NULL for a binding
  Ticket *ticket;
  uint32_t count, holds;
  uint32_t use; // its index in the uses of the plan that met it last
  uint32_t pins : 26;
  uint32_t binding : 2;
  uint32_t has_attachments : 1, is_private : 1, is_removed : 1;
};
_Static_assert(sizeof(MapEntry) == 80, "a million mappings should stay near 100 MB");

struct MapTable {
  Lock lock;             // woken when a ticket changes
  RangeTree entries;     // by host address; they never overlap
  RangeTree attachments; // a pointer's host address -> the value of its device copy
  size_t global_count;
  bool keeps_entries_apart, guards_entries;
  size_t tended_tickets; // those that only one thread can retire: owned or settling
  Arena entry_arena, block_arena;
};

enum { NO_USE = UINT32_MAX };

static inline bool entry_contains(const MapEntry *entry, uintptr_t begin, size_t size) {
  return begin >= entry->begin && fits_in(begin - entry->begin, size, entry->end - entry->begin);
}

// Also right for a base address that lies outside the entry.
static inline uintptr_t entry_device_address(const MapEntry *entry, uintptr_t host) {
  return entry->device + (host - entry->begin);
}

// Whether a copy from `host` on would write to a constant. Such a copy is left out: the two sides
// agree already, and the memory may be write-protected.
static inline bool entry_is_constant(const MapEntry *entry, uintptr_t host, Direction direction) {
  return (direction == TO_HOST || entry->binding == BINDING_GLOBAL) && segment_is_read_only(host);
}

// table.c
// The last entry that overlaps [begin, end), which is not empty.
MapEntry *table_last_overlap(const MapTable *table, uintptr_t begin, uintptr_t end);
// The entry that a pointer belongs to, by OpenMP's rule for pointer initialization.
MapEntry *table_match_pointer(const MapTable *table, uintptr_t pointer);
void table_remove(MapTable *table, MapEntry *entry);
// Frees an entry that is removed and has no pin. Returns its block's address if that is now unused.
uintptr_t table_dispose(MapTable *table, MapEntry *entry);

// ticket.c
void ticket_cover(Ticket *ticket, MapEntry *entry);
// Returns once the ticket is retired. The lock is released meanwhile, so every lookup is stale.
MUST_USE Error *ticket_await(MapTable *table, Ticket *ticket);
// For the ticket's owner, whose work has finished.
void ticket_close(Ticket *ticket);
// A Lock's `at_fork`: waits until no thread is in the middle of copies that another would wait for.
void ticket_await_all_for_fork(Lock *lock, bool has_taken);

// uses.c
// A read-only pass over the items. It sets *blocker and stops if it meets a ticket.
typedef Error *Survey(Plan *plan, Ticket **blocker);
// Repeats the survey until no ticket is in the way.
MUST_USE Error *plan_survey(Plan *plan, Survey *survey);
MUST_USE Error *plan_use(Plan *plan, MapEntry *entry, uint32_t *index);
void plan_pin_uses(Plan *plan);
// These two note the blocks to free.
void plan_unpin(Plan *plan, MapEntry *entry);
void plan_unpin_uses(Plan *plan);
// Notes the part of [begin, begin + size) that lies in the use's entry, if any.
MUST_USE Error *plan_add_span(Plan *plan, Spans *spans, uint32_t use, const MapItem *item,
                              uintptr_t begin, size_t size);
MUST_USE Error *plan_note_copy(Plan *plan, const Span *span, Direction direction);
void plan_note_entry(Plan *plan, EventKind kind, const MapEntry *entry);
// Releases the lock, and delivers the events that were noted under it. Passes `error` through.
MUST_USE Error *plan_unlock(Plan *plan, Error *error);

// leave.c
bool use_is_last_holder(const Use *use);
void use_drop_references(Plan *plan, Use *use);

// early_end.c
bool plan_keeps(const Plan *plan, const MapEntry *entry);

// layout.c
// Makes an entry for each group of overlapping absent items and each private item, and lays them
// out in allocations. Sets those items' uses.
MUST_USE Error *layout_new_entries(Plan *plan);

// pieces.c
// Turns the spans into disjoint pieces, and empties them. An upload writes an attached pointer's
// device value in its place; a download leaves the host's pointer alone.
MUST_USE Error *pieces_from_spans(Plan *plan, Spans *spans, Direction direction);

// refusal.c; these need no lock of their own
MUST_USE Error *refuse_extension(const MapItem *item, const MapEntry *entry);
MUST_USE Error *refuse_absence(const MapItem *item);
MUST_USE Error *refuse_null(const MapItem *item);
// NULL if the item's range is one that memory can have.
MUST_USE Error *refuse_impossible_size(const MapItem *item);
