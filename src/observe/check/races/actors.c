#include "observe/check/races/actors.h"

enum { KEPT_TURNS = 1 << 17 };

typedef struct {
  Time start;
  bool is_counting;
  Actor actor;
} Turn;

static Turn *turns; // a ring
static size_t turn_count;

Error *actors_start(void) { return shadow_reserve(KEPT_TURNS * sizeof *turns, (void *)&turns); }

void actors_forget_all(void) { turn_count = 0; }

static Turn *turn_numbered(size_t number) { return &turns[number % KEPT_TURNS]; }

void actors_note(const Actor *actor, bool is_counting) {
  *turn_numbered(turn_count++) = (Turn){order_time, is_counting, *actor};
}

bool actors_are_counting(void) { return turn_numbered(turn_count - 1)->is_counting; }

static const Turn *turn_holding(Time time) {
  size_t oldest = turn_count - MIN(turn_count, KEPT_TURNS), first = oldest, end = turn_count;
  if (turn_count && turn_numbered(end - 1)->start <= time) first = end;
  while (first < end) {
    size_t middle = first + (end - first) / 2;
    if (turn_numbered(middle)->start <= time)
      first = middle + 1;
    else
      end = middle;
  }
  return first > oldest ? turn_numbered(first - 1) : NULL;
}

Actor actors_at(Time time) {
  const Turn *turn = turn_holding(time);
  if (!turn) return (Actor){{0}, NOBODY, NOBODY, NOBODY, NOBODY};
  Actor actor = turn->actor;
  if (turn->is_counting) actor.iteration += (int64_t)((time - turn->start) / TICK);
  return actor;
}
