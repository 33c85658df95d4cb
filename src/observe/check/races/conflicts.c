#include "observe/check/races/conflicts.h"

#include "base/hash.h"
#include "base/range_tree.h"
#include "observe/check/races/wording.h"
#include "observe/check/records/state.h"

#include <string.h>

// A loop with a race has it in every iteration, and the words take long. So each finding's count is
// kept, by a hash of its code and its variable.
static RangeTree counts;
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

static void report(Race *race, bool is_past) {
  race->storage = places_storage_at(race->extent.begin);
  const void *const parts[] = {race->later.caller, race->later.actor.construct.caller,
                               race->storage.origin.variable};
  uint64_t key = hash_bytes(0, (const void *)parts, sizeof parts);
  _Atomic(uint64_t) *count = range_tree_get(&counts, key);
  if (count)
    ++*count;
  else
    check_require(range_tree_put(&counts, key, (void *)wording_report(race, is_past)));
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
  bool was_write = earlier == &cell->write || (*earlier & STAMP_DISPLACED);
  bool is_revisited = cell->read / TICK == cell->write / TICK;
  if (may_be_private(place, level) || (!other && !touch->caller)) return;

  Race race = {touch->extent,
               {actors_at(order_time), touch->caller, touch->is_write, touch->is_atomic},
               {actors_at(*earlier), other, was_write, *earlier & STAMP_ATOMIC},
               level,
               place,
               .holds_lock = present.agent->locks,
               .is_rewritten = order_gap(present.agent->strand, cell->write),
               .is_team_reduction = present.agent->reduction == REDUCTION_IN_TEAM &&
                                    level >= LEVEL_SHARE && level != LEVEL_KERNEL,
               .read_by_writer = is_revisited ? code_of(cell->read, touch->caller) : NULL};
  if (was_write && touch->is_write && touch->caller && !touch->is_atomic && !race.earlier.is_atomic)
    put_off(&race);
  else
    report(&race, false);
}
