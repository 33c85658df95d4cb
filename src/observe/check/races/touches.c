#include "observe/check/races/touches.h"

enum { READS_IN_A_POLL = 64 };

// Whether it is recent enough to be unordered, and not the present strand's own.
static inline bool is_in_doubt(Stamp stamp) {
  return stamp - present.horizon < order_time - present.horizon;
}

static inline Level gap_to(Stamp stamp) {
  return is_in_doubt(stamp) ? order_gap(present.agent->strand, stamp) : LEVEL_NONE;
}

// Of two accesses that are unordered the cell keeps the earlier, since what comes after the later
// may well come beside that. But a plain access conflicts with more than an atomic one.
static void replace(Stamp *old, Level gap, Stamp new) {
  bool is_weaker = (*old & STAMP_ATOMIC) > (new & STAMP_ATOMIC);
  if (!gap || is_weaker) *old = new;
}

static void enter_in_cell(const Touch *touch, Cell *cell, Stamp stamp) {
  const Level write_gap = gap_to(cell->write), read_gap = gap_to(cell->read);
  bool meets_write = write_gap && !(cell->write & stamp & STAMP_ATOMIC);
  bool meets_read = touch->is_write && read_gap && !(cell->read & stamp & STAMP_ATOMIC);
  if (meets_read)
    conflicts_judge(touch, cell, &cell->read, read_gap);
  else if (meets_write)
    conflicts_judge(touch, cell, &cell->write, write_gap);
  if (touch->is_write)
    replace(&cell->write, meets_write ? LEVEL_NONE : write_gap, stamp);
  else
    replace(&cell->read, read_gap, stamp);
}

void touches_enter(const Touch *touch) {
  if (present_owns(touch->extent.begin)) return;
  const Stamp stamp =
      order_time | (touch->is_atomic ? STAMP_ATOMIC : 0) | ((uintptr_t)touch->caller & STAMP_CODE);
  if (touch->is_write) conflicts_settle();
  FOR_EACH_PAGE (part, touch->extent) {
    const Cells cells = history_cells(part);
    Touch rest = *touch;
    rest.extent.begin = part.begin;
    for (size_t i = 0; i < cells.count; i++, rest.extent.begin += (size_t)1 << cells.shift)
      enter_in_cell(&rest, &cells.first[i], stamp);
  }
}

__attribute__((noinline)) void touches_range_hook(uintptr_t address, size_t size, bool is_write,
                                                  const void *caller) {
  if (!present_is_caller() || !fits_in(address, size, SHADOW_PAGE_COUNT * SHADOW_PAGE)) return;
  touches_enter(&(Touch){extent_of(address, size), caller, is_write, present.mode});
}

// A loop that reads one location again and again may be waiting for it to change.
static inline void note_repeat(uintptr_t address) {
  present.repeats = address == present.last_repeated_read ? present.repeats + 1 : 1;
  present.last_repeated_read = address;
  if (UNLIKELY(present.repeats % READS_IN_A_POLL == 0)) present_poll();
}

// Neighbouring iterations often read the same data, and so do all threads.
static inline bool is_sibling_read(Stamp stamp) {
  const Strand *strand = present.agent->strand;
  if (UNLIKELY((stamp & STAMP_ATOMIC) || strand->known.acquired[SCOPE_TEAM])) return false;
  while (strand && !period_holds(strand->siblings, stamp)) strand = strand->parent;
  return strand;
}

static inline void touch_quickly(uintptr_t address, unsigned shift, bool is_write,
                                 const void *caller) {
  if (present_owns(address) || UNLIKELY(!present_is_caller())) return;
  Cell *cell = history_cell(address, shift);
  const Stamp stamp = order_time | present.mode | ((uintptr_t)caller & STAMP_CODE);
  if (UNLIKELY(!cell || is_in_doubt(cell->write))) {
    touches_range_hook(address, (size_t)1 << shift, is_write, caller);
    if (!is_write) note_repeat(address);
  } else if (is_in_doubt(cell->read)) {
    if (is_write || !is_sibling_read(cell->read))
      touches_range_hook(address, (size_t)1 << shift, is_write, caller);
    if (!is_write) note_repeat(address);
  } else if (is_write) {
    cell->write = stamp;
  } else if (cell->read == stamp) {
    note_repeat(address);
  } else {
    cell->read = stamp;
  }
}

#define HOOKS(shift)                                                                               \
  static void read_##shift(uintptr_t address, const void *caller) {                                \
    touch_quickly(address, shift, false, caller);                                                  \
  }                                                                                                \
  static void write_##shift(uintptr_t address, const void *caller) {                               \
    touch_quickly(address, shift, true, caller);                                                   \
  }
HOOKS(0)
HOOKS(1)
HOOKS(2)
HOOKS(3)

RaceHook *const touches_hooks[2][RACE_SIZES] = {{read_0, read_1, read_2, read_3},
                                                {write_0, write_1, write_2, write_3}};
