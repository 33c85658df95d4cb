#include "observe/check/schedule/scheduler.h"

#include "observe/check/races/agents.h"
#include "observe/check/races/team_memory.h"
#include "observe/check/records/state.h"

// Further teams start only while the earlier ones wait, as they would on a GPU with room for them.
enum { MOST_WAITING_TEAMS = 256, STACKS_FOR_TEAMS = 8192, PATIENT_ROUNDS = 4 };

static uint64_t progress;

// The calling thread's, which it keeps until it ends. The used ones come first.
static _Thread_local size_t stack_count, used_stacks;

static CpuStack **all_stacks(void) {
  CpuStack **stacks = cpu_stacks_take(stack_count);
  if (!stacks)
    check_require(error_new(ERROR_OUT_OF_MEMORY, "there is no room for a thread's stack"));
  return stacks;
}

static CpuStack *take_stack(void) {
  stack_count = MAX(stack_count, used_stacks + 1);
  return all_stacks()[used_stacks++];
}

static void give_back(CpuStack *stack) {
  CpuStack **stacks = all_stacks(), **place = &stacks[--used_stacks];
  while (*place != stack) place--;
  *place = stacks[used_stacks];
  stacks[used_stacks] = stack;
}

Fiber *scheduler_fiber(void) {
  static _Thread_local Fiber *outsider; // a library that dlopen loads has little room for such data
  if (present_is_caller()) return CONTAINER_OF(present.agent, Fiber, agent);
  if (outsider) return outsider;
  outsider = check_clone(&(Fiber){.first.size = 1, .team.count = 1}, sizeof *outsider);
  outsider->member = &outsider->first;
  return outsider;
}

Group *scheduler_company(void) {
  const Fiber *fiber = scheduler_fiber();
  return fiber->member->size > 1 ? fiber->group : NULL;
}

void scheduler_note_progress(void) { progress++; }

static void suspend(Fiber *fiber) {
  agents_leave();
  cpu_stack_pause(fiber->stack);
  agents_enter(&fiber->agent);
}

// Other host threads' kernels are not known to be unordered.
void scheduler_give_way(void) {
  Fiber *fiber = scheduler_fiber();
  if (!fiber->group) return;
  Time since = order_time + TICK;
  SavedMemory own = fiber->group->level == LEVEL_THREAD ? (SavedMemory){0} : team_memory_save();
  suspend(fiber);
  if (own.count) team_memory_restore(&own);
  if (fiber->group->level != LEVEL_KERNEL)
    order_add_pause(&fiber->agent.own, (Period){since, order_time});
}

void scheduler_barrier(void) {
  if (!scheduler_company()) return;
  Fiber *fiber = scheduler_fiber();
  Member *member = fiber->member;
  member->ordered_iterations = 0;
  progress++;
  agents_end_phase();
  fiber->state = FIBER_AT_BARRIER;
  suspend(fiber);
  agents_begin_phase(LEVEL_THREAD, fiber->group->phase_start);
}

static Actor actor_in(const Group *group, int32_t number) {
  Actor actor = group->owner->actor;
  if (group->level == LEVEL_TEAM) actor.team = number;
  if (group->level == LEVEL_THREAD) actor.thread = number;
  actor.share = actor.iteration;
  actor.iteration = NOBODY;
  actor.loop = NULL;
  return actor;
}

// The fiber's record is a variable of its outermost function.
static void be_fiber(const void *argument) {
  Group *group = (Group *)argument;
  int32_t number = group->started++;
  CpuStack *stack = group->newest_stack;
  Fiber fiber = {{group->owner,
                  {(uintptr_t)cpu_stack_bottom(stack), (uintptr_t)stack},
                  .actor = actor_in(group, number),
                  .give_way = scheduler_give_way},
                 group,
                 group->member,
                 &fiber.first,
                 group->team,
                 .stack = stack};
  if (group->level == LEVEL_TEAM) fiber.team.number = number;
  if (group->level == LEVEL_THREAD) fiber.first.number = number;
  group->newest = &fiber;
  agents_enter(&fiber.agent);
  agents_begin_phase(group->level, group->size > 1 ? group->phase_start : order_time);
  group->body.run(group->body.argument);
  agents_end_phase();
  agents_leave();
  VECTOR_FREE(&fiber.agent.own.pauses);
  VECTOR_FREE(&fiber.agent.locals);
  group->newest = NULL;
  progress++;
}

static bool has_room(const Group *group) {
  return group->level != LEVEL_TEAM || !group->paused.count ||
         (group->paused.count < MOST_WAITING_TEAMS && used_stacks < STACKS_FOR_TEAMS);
}

// A fiber that ends in its first turn leaves its stack to the next.
static void start_fibers(Group *group) {
  CpuStack *stack = NULL;
  while (group->started < group->size && has_room(group)) {
    group->newest_stack = stack = stack ? stack : take_stack();
    if (cpu_stack_start(stack, be_fiber, group)) continue;
    check_require(VECTOR_PUSH(&group->paused, group->newest));
    stack = NULL;
    if (group->level == LEVEL_TEAM) break;
  }
  if (stack) give_back(stack);
}

// Returns false if all that are left wait at a barrier.
static bool give_turns(Group *group) {
  bool was_any_ready = false;
  size_t kept = 0;
  FOR_EACH (fiber, &group->paused) {
    CpuStack *stack = (*fiber)->stack;
    bool is_ready = (*fiber)->state == FIBER_READY;
    was_any_ready |= is_ready;
    if (is_ready && cpu_stack_resume(stack))
      give_back(stack);
    else
      group->paused.items[kept++] = *fiber;
  }
  group->paused.count = kept;
  return was_any_ready;
}

static void begin_phase(Group *group) {
  FOR_EACH (fiber, &group->paused) (*fiber)->state = FIBER_READY;
  group->phase = (Phase){0};
  agents_leave();
  group->phase_start = order_time + TICK;
}

static void join(const Group *group) {
  agents_enter(group->owner);
  agents_join();
}

// They may be waiting for another team, or for the host.
static void let_others_run(const Group *group) {
  agents_enter(group->owner);
  group->owner->give_way();
  agents_leave();
}

void scheduler_run(Group *group) {
  group->owner = present.agent;
  agents_fork();
  begin_phase(group);
  for (unsigned idle_rounds = 0; group->started < group->size || group->paused.count;) {
    uint64_t before = progress;
    start_fibers(group);
    if (!give_turns(group) && group->paused.count) {
      join(group);
      begin_phase(group);
    }
    idle_rounds = progress == before ? idle_rounds + 1 : 0;
    if (idle_rounds >= PATIENT_ROUNDS) let_others_run(group);
  }
  join(group);
  VECTOR_FREE(&group->paused);
}
