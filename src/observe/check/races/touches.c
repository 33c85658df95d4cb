#include "observe/check/races/touches.h"

enum { READS_IN_A_POLL = 64 };

// Whether it is recent enough to be unordered, and not the present strand's own.
static inline bool is_in_doubt(Stamp stamp) {
  return stamp >= present.horizon && stamp < order_time;
}

static inline Level gap_to(Stamp stamp) {
  return is_in_doubt(stamp) ? order_gap(present.agent->strand, stamp) : LEVEL_NONE;
}

// Of two accesses that are unordered the cell keeps the earlier, since what comes after the later
// may well come beside that. But a plain access conflicts with more than an atomic one.
static void replace(Stamp *old, Level gap, Stamp new) {
  bool is_weaker = (*old & STAMP_ATOMIC) > (new & STAMP_ATOMIC);
  bool is_stronger = (*old & STAMP_DISPLACED) && (new & STAMP_ATOMIC);
  if ((!gap && !is_stronger) || is_weaker) *old = new;
}

static bool can_meet(Stamp earlier, Level gap, Stamp later) {
  if (present.agent->reduction == REDUCTION_IN_TEAM && gap >= LEVEL_SHARE) return true;
  return gap && !(earlier & later & STAMP_ATOMIC);
}

// One thread sets a counter and all update it atomically: the setting must outlast that thread's
// own update. In the read's place it still conflicts with every write.
static void keep_plain_write(Cell *cell, Level read_gap, Stamp stamp) {
  bool is_lost =
      (stamp & STAMP_ATOMIC) && !(cell->write & STAMP_ATOMIC) && cell->write >= present.horizon;
  if (is_lost && (!read_gap || (cell->read & STAMP_ATOMIC)))
    cell->read = cell->write | STAMP_DISPLACED;
}

static void enter_in_cell(const Touch *touch, Cell *cell, Stamp stamp) {
  const Level write_gap = gap_to(cell->write), read_gap = gap_to(cell->read);
  bool meets_write = can_meet(cell->write, write_gap, stamp);
  bool meets_read = touch->is_write && can_meet(cell->read, read_gap, stamp);
  if (meets_read)
    conflicts_judge(touch, cell, &cell->read, read_gap);
  else if (meets_write)
    conflicts_judge(touch, cell, &cell->write, write_gap);
  if (touch->is_write && !write_gap) keep_plain_write(cell, read_gap, stamp);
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
__attribute__((noinline)) static void count_repeat(void) {
  if (present_is_caller() && ++present.repeats % READS_IN_A_POLL == 0) present_poll();
}

static inline void note_read_again(uintptr_t address) {
  if (UNLIKELY(address == present.last_read_again))
    count_repeat();
  else
    present.last_read_again = address;
}

__attribute__((noinline)) static void touch_slowly(uintptr_t address, const void *caller,
                                                   unsigned shift, bool is_write) {
  touches_range_hook(address, (size_t)1 << shift, is_write, caller);
  if (!is_write) note_read_again(address);
}

// Whether a new read would add nothing to it. An iteration often reads the same data again, and so
// do its neighbours, and all threads and teams.
static inline bool is_as_good(Stamp stamp) {
  if (UNLIKELY(stamp & STAMP_ATOMIC)) return false;
  return stamp >= present.loose_since || stamp >= order_time ||
         period_holds(present.other_threads, stamp) || period_holds(present.other_teams, stamp);
}

static inline Stamp stamp_of(const void *caller) {
  return order_time | present.mode | ((uintptr_t)caller & STAMP_CODE);
}

// The agent's own stack seldom has cells, and a stamp there does no harm. Nor does one from a
// thread outside any kernel.
static inline void touch_quickly(uintptr_t address, unsigned shift, bool is_write,
                                 const void *caller) {
  Cell *cell = history_cell(address, shift);
  if (UNLIKELY(!cell)) {
    if (!present_owns(address)) touch_slowly(address, caller, shift, is_write);
    return;
  }
  const Stamp read = cell->read;
  bool has_no_rival = !UNLIKELY(is_in_doubt(cell->write));
  if (has_no_rival && is_write && !UNLIKELY(is_in_doubt(read)))
    cell->write = stamp_of(caller);
  else if (has_no_rival && !is_write && read < present.horizon)
    cell->read = stamp_of(caller);
  else if (has_no_rival && !is_write && is_as_good(read))
    note_read_again(address);
  else
    touch_slowly(address, caller, shift, is_write);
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
