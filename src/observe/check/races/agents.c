#include "observe/check/races/agents.h"

#include "observe/check/findings/report.h"
#include "observe/check/races/touches.h"
#include "wire/race_marks.h"

// The clock stops half way, so that a running loop cannot make it wrap.
#define LAST_TIME ((Time)1 << 63)

static void act_as(const Actor *actor) {
  conflicts_settle();
  order_time += TICK;
  if (UNLIKELY(order_time >= LAST_TIME)) {
    present.horizon = order_time = LAST_TIME;
    report_sighting(SAW_ENDLESS_KERNEL);
  }
  actors_note(actor, false);
  present.next_iteration = NO_ITERATION;
}

// What the agent does next is told apart from what it has done.
static void tick(void) {
  if (!actors_are_counting() && order_time < LAST_TIME) {
    order_time += TICK;
    return;
  }
  const Actor actor = actors_at(order_time);
  act_as(&actor);
}

void agents_enter(Agent *agent) {
  present.agent = agent;
  present.stack = agent->stack;
  present.mode = agent->is_reducing ? STAMP_ATOMIC : 0;
  act_as(&agent->actor);
}

void agents_leave(void) {
  conflicts_settle();
  present.agent->actor = actors_at(order_time);
  present.stack = (Extent){0};
}

static void acquire_observed(Strand *strand) {
  order_acquire(strand, SCOPE_DEVICE, strand->known.observed);
}

static void flush(Strand *strand) {
  tick();
  strand->flushed = order_time;
  acquire_observed(strand);
}

static void end_loop(Agent *agent) {
  if (agent->strand != &agent->loop) return;
  Actor actor = actors_at(order_time);
  actor.iteration = NOBODY;
  actor.loop = NULL;
  act_as(&actor);
  order_end(&agent->loop);
  agent->own.flushed = agent->loop.flushed;
  order_join(agent->strand = &agent->own);
}

void agents_begin_phase(Level level, Time since) {
  Agent *agent = present.agent;
  order_begin(agent->strand = &agent->own, agent->parent->strand, level, since);
}

void agents_end_phase(void) {
  end_loop(present.agent);
  order_end(&present.agent->own);
}

// Its frames may lie where an earlier team or region had others.
void agents_fork(void) {
  if (present_is_caller())
    history_forget((Extent){(uintptr_t)__builtin_frame_address(0), present.stack.end});
  flush(present.agent->strand);
}

void agents_join(void) {
  order_join(present.agent->strand);
  flush(present.agent->strand);
}

static Agent *caller_in_own_loop(void) {
  return present_is_caller() && !present.agent->serial_regions ? present.agent : NULL;
}

void agents_begin_loop(const void *code, Level level, bool is_loose) {
  Agent *agent = caller_in_own_loop();
  if (!agent) return;
  end_loop(agent);
  Actor actor = actors_at(order_time);
  actor.loop = code;
  act_as(&actor);
  agent->is_loose = is_loose && !agent->knows_itself;
  order_begin(agent->strand = &agent->loop, &agent->own, level, order_time);
}

__attribute__((noinline)) static void begin_iteration_slowly(uint64_t number) {
  static Time unused;
  Agent *agent = caller_in_own_loop();
  if (!agent || agent->strand != &agent->loop) return;
  Actor actor = actors_at(order_time);
  actor.iteration = (int64_t)number;
  act_as(&actor);
  actors_note(&actor, true);
  agent->polls = 0;
  present.next_iteration = number + 1;
  present.iteration_start = agent->is_loose ? &agent->loop.siblings.end : &unused;
  if (!agent->is_loose) return;
  order_end(&agent->loop);
  order_begin(&agent->loop, &agent->own, agent->loop.level, agent->loop.siblings.begin);
}

void agents_begin_iteration(uint64_t number) {
  if (UNLIKELY(number != present.next_iteration || !present_is_caller())) {
    begin_iteration_slowly(number);
    return;
  }
  present.next_iteration++;
  *present.iteration_start = order_time += TICK;
}

void agents_end_loop(void) {
  Agent *agent = caller_in_own_loop();
  if (agent) end_loop(agent);
}

// From now on its loop is one strand.
static void tighten(Agent *agent) {
  agent->knows_itself = true;
  if (agent->strand != &agent->loop || !agent->is_loose) return;
  agent->is_loose = false;
  agent->loop.siblings.end = agent->loop.siblings.begin;
  agent->loop.published[SCOPE_TEAM] = agent->loop.published[SCOPE_DEVICE] = 0;
  present.next_iteration = NO_ITERATION;
}

void agents_reveal(Level level) {
  for (Agent *agent = present_is_caller() ? present.agent : NULL; agent; agent = agent->parent)
    if (agent->own.level == level) tighten(agent);
}

void agents_set_reducing(uint32_t is_reducing) {
  if (!present_is_caller()) return;
  present.agent->is_reducing = is_reducing;
  present.mode = is_reducing ? STAMP_ATOMIC : 0;
}

void agents_flush(void) {
  if (present_is_caller()) flush(present.agent->strand);
}

Time agents_release(void) {
  if (!present_is_caller()) return 0;
  flush(present.agent->strand);
  return order_release(present.agent->strand, SCOPE_TEAM, order_time);
}

// Outside a loop, what a thread reads from others may be a ticket that tells it apart from them.
static void note_ticket(Agent *agent) { agent->knows_itself |= agent->strand == &agent->own; }

void agents_acquire(Time release) {
  if (!present_is_caller()) return;
  note_ticket(present.agent);
  flush(present.agent->strand);
  order_acquire(present.agent->strand, SCOPE_TEAM, release);
}

// An atomic write passes on what came before its thread's last flush, and barriers imply one.
void agents_note_atomic(uintptr_t address, size_t size, uint32_t flags, const void *caller) {
  if (!present_is_caller()) return;
  if (flags & ATOMIC_OBSERVES) present_poll();
  Agent *agent = present.agent;
  Strand *strand = agent->strand;
  Time *latest = order_latest_release(SCOPE_DEVICE, (void *)address);
  if (size && (flags & ATOMIC_OBSERVES)) {
    note_ticket(agent);
    strand->known.observed = MAX(strand->known.observed, *latest);
  }
  if (flags & ATOMIC_ACQUIRES) acquire_observed(strand);
  if (size) touches_enter(&(Touch){extent_of(address, size), caller, flags & ATOMIC_WRITES, true});
  if (flags & ATOMIC_RELEASES) {
    tick();
    strand->flushed = order_time;
  }
  if (flags & ATOMIC_WRITES) *latest = order_release(strand, SCOPE_DEVICE, strand->flushed);
}
