#include "observe/check/races/conflicts.h"

#include "observe/check/races/wording.h"

#include <string.h>

// A loop with a race has it in every iteration, so the latest findings are remembered.
typedef struct {
  const void *caller;
  uintptr_t page;
  _Atomic(uint64_t) *count;
} Verdict;

static Verdict verdicts[61];
static _Atomic(uintptr_t) latest_image;

static struct {
  bool is_set;
  Race race;
  char old_value[16];
} pending;

void conflicts_note_image(const void *inside) { latest_image = (uintptr_t)inside; }

// The nearest address that has the stamp's bits.
static const void *code_of(Stamp stamp, const void *neighbour) {
  if (!(stamp & STAMP_CODE)) return NULL;
  uintptr_t lowest = (neighbour ? (uintptr_t)neighbour : latest_image) - STAMP_CODE / 2;
  return (const void *)(lowest + ((stamp - lowest) & STAMP_CODE));
}

static Verdict *verdict_for(const void *caller) {
  return &verdicts[(uintptr_t)caller % COUNT_OF(verdicts)];
}

static bool count_repeat(const void *caller, uintptr_t address) {
  const Verdict *verdict = verdict_for(caller);
  bool is_known = caller && verdict->caller == caller && verdict->page == address / SHADOW_PAGE;
  if (is_known) ++*verdict->count;
  return is_known;
}

static void report(Race *race, bool is_past) {
  const void *caller = race->later.caller;
  if (count_repeat(caller, race->extent.begin)) return;
  race->storage = places_storage_at(race->extent.begin);
  *verdict_for(caller) =
      (Verdict){caller, race->extent.begin / SHADOW_PAGE, wording_report(race, is_past)};
}

static size_t compared_size(const Race *race) {
  return MIN(extent_size(race->extent), sizeof pending.old_value);
}

void conflicts_settle(void) {
  if (!pending.is_set) return;
  pending.is_set = false;
  Race *race = &pending.race;
  if (memcmp(pending.old_value, (void *)race->extent.begin, compared_size(race)) != 0)
    report(race, true);
}

static void put_off(const Race *race) {
  if (pending.is_set) return;
  pending.is_set = true;
  pending.race = *race;
  memcpy(pending.old_value, (void *)race->extent.begin, compared_size(race));
  present.next_iteration = NO_ITERATION;
}

// A thread or a team may keep a block of its own from one iteration to the next.
static bool may_be_private(PlaceKind place, Level level) {
  return place == PLACE_UNKNOWN || (place == PLACE_TEAM && level >= LEVEL_SHARE) ||
         (place == PLACE_HEAP && (level == LEVEL_ITERATION || level == LEVEL_SHARE));
}

void conflicts_judge(const Touch *touch, const Cell *cell, const Stamp *earlier, Level level) {
  const PlaceKind place = places_kind_at(touch->extent.begin);
  const void *other = code_of(*earlier, touch->caller);
  bool are_writes = touch->is_write && earlier == &cell->write;
  if (may_be_private(place, level) || (!other && !touch->caller)) return;
  if (!are_writes && count_repeat(touch->caller, touch->extent.begin)) return;
  Race race = {touch->extent,
               {actors_at(order_time), touch->caller, touch->is_write, touch->is_atomic},
               {actors_at(*earlier), other, earlier == &cell->write, *earlier & STAMP_ATOMIC},
               level,
               place,
               .holds_lock = present.agent->locks,
               .is_rewritten = order_gap(present.agent->strand, cell->write),
               .is_team_reduction = present.agent->reduction == REDUCTION_IN_TEAM &&
                                    level >= LEVEL_SHARE && level != LEVEL_KERNEL,
               .is_revisited = cell->read / TICK == cell->write / TICK};
  if (are_writes && touch->caller && !touch->is_atomic && !race.earlier.is_atomic)
    put_off(&race);
  else
    report(&race, false);
}
