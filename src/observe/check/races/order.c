#include "observe/check/races/order.h"

#include "observe/check/records/state.h"

#include <string.h>

enum { RELEASE_SLOTS = 4093 };

Time order_time;

static struct {
  Time *released_at; // for each tick; 0 until it is released
  size_t tick_count; // no later one is set
  Time latest[RELEASE_SLOTS];
  bool has_latest;
} scopes[SCOPE_COUNT];

Error *order_start(void) {
  for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
    TRY(shadow_reserve((UINT64_MAX / TICK + 1) * sizeof(Time), (void *)&scopes[scope].released_at));
  return NULL;
}

void order_restart(void) {
  for (Scope scope = 0; scope < SCOPE_COUNT; scope++) {
    memset(scopes[scope].released_at, 0, scopes[scope].tick_count * sizeof(Time));
    if (scopes[scope].has_latest) memset(scopes[scope].latest, 0, sizeof scopes[scope].latest);
    scopes[scope].tick_count = scopes[scope].has_latest = 0;
  }
  order_time = TICK;
}

void order_begin(Strand *strand, Strand *parent, Level level, Time siblings_since) {
  const Periods room = {strand->pauses.items, 0, strand->pauses.capacity};
  *strand = (Strand){parent, level, {siblings_since, order_time}, room};
  if (!parent) return;
  strand->known = parent->known;
  strand->flushed = parent->flushed;
}

static void learn(Knowledge *into, const Knowledge *from) {
  for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
    into->acquired[scope] = MAX(into->acquired[scope], from->acquired[scope]);
  into->observed = MAX(into->observed, from->observed);
}

void order_end(Strand *strand) { learn(&strand->parent->gathered, &strand->known); }

void order_join(Strand *strand) { learn(&strand->known, &strand->gathered); }

void order_add_pause(Strand *strand, Period period) {
  Period *last = strand->pauses.count ? &strand->pauses.items[strand->pauses.count - 1] : NULL;
  if (last && period.begin <= last->end)
    last->end = MAX(last->end, period.end);
  else
    check_require(VECTOR_PUSH(&strand->pauses, period));
}

static const Period *pause_holding(const Strand *strand, Time time) {
  const Period *first = strand->pauses.items;
  for (size_t count = strand->pauses.count; count;) {
    const Period *middle = first + count / 2;
    if (period_holds(*middle, time)) return middle;
    bool is_later = time >= middle->end;
    first = is_later ? middle + 1 : first;
    count = is_later ? (count - 1) / 2 : count / 2;
  }
  return NULL;
}

static bool is_acquired(const Strand *strand, Scope scope, Time time) {
  if (time / TICK >= scopes[scope].tick_count) return false;
  Time release = scopes[scope].released_at[time / TICK];
  return release && release <= strand->known.acquired[scope];
}

Level order_gap(const Strand *strand, Time time) {
  Level widest = LEVEL_NONE;
  for (const Strand *outer = strand; outer; outer = outer->parent)
    if (period_holds(outer->siblings, time) || pause_holding(outer, time)) widest = outer->level;
  if (!widest || is_acquired(strand, SCOPE_DEVICE, time)) return LEVEL_NONE;
  return widest <= LEVEL_THREAD && is_acquired(strand, SCOPE_TEAM, time) ? LEVEL_NONE : widest;
}

static void publish(Strand *strand, Scope scope, Time until) {
  Time *released_at = scopes[scope].released_at;
  for (Time time = MAX(strand->published[scope], strand->siblings.end); time < until;) {
    const Period *pause = pause_holding(strand, time);
    if (!pause && !released_at[time / TICK]) released_at[time / TICK] = order_time;
    time = pause ? pause->end : time + TICK;
  }
  strand->published[scope] = MAX(strand->published[scope], until);
  scopes[scope].tick_count = MAX(scopes[scope].tick_count, until / TICK);
}

// An outer strand's own past ends where the inner one's siblings begin. What a thread has acquired
// from its team goes along too.
Time order_release(Strand *strand, Scope scope, Time until) {
  Time from_team = strand->known.acquired[SCOPE_TEAM];
  for (; strand && (scope == SCOPE_DEVICE || strand->level <= LEVEL_THREAD);
       strand = strand->parent) {
    if (strand->level > LEVEL_THREAD && from_team > strand->siblings.end) {
      until = MAX(until, from_team + TICK);
      from_team = 0;
    }
    publish(strand, scope, until);
    until = MIN(until, strand->siblings.begin);
  }
  return order_time;
}

Time *order_latest_release(Scope scope, const void *object) {
  scopes[scope].has_latest = true;
  return &scopes[scope].latest[(uintptr_t)object % RELEASE_SLOTS];
}
