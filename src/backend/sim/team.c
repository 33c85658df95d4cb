#include "backend/sim/team.h"

#include "backend/sim/memory.h"
#include "backend/sim/random.h"
#include "backend/sim/report.h"
#include "backend/sim/sync.h"
#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

enum {
  POISON = 0x7f, // a huge number of any type, and no address
  POLLS_IN_A_STEP = 32,
  STEPS_IN_A_TURN = 4, // for each thread
  SHORTEST_TURN = 32,
  LONGEST_CYCLE = 256, // of states, that still counts as spinning
};

// The image's code reads it too, at a fixed distance from the thread pointer.
static __thread SimThread *running __attribute__((tls_model("initial-exec")));

static Thread *running_thread(void) { return CONTAINER_OF(running, Thread, seen); }

static int32_t polls_for_a_step(Team *team) {
  if (!team->job->seed) return POLLS_IN_A_STEP;
  return (int32_t)random_below(&team->random, 1 + random_below(&team->random, POLLS_IN_A_STEP));
}

static _Noreturn void fail(Error *error) {
  Thread *thread = running_thread();
  thread->team->failure = report_about_thread(error, thread);
  fiber_abandon();
}

static void yield(void) {
  Thread *thread = running_thread();
  thread->seen.polls_left = polls_for_a_step(thread->team);
  fiber_suspend(&thread->fiber);
}

// The lanes that wait already have all been compared with each other.
static void check_same_barrier(const Thread *thread) {
  uint64_t waiting = thread->team->warps[thread->warp].at_barrier;
  if (!waiting) return;
  const Thread *other = thread - thread->seen.lane + __builtin_ctzll(waiting);
  if (other->seen.aligned_barrier != thread->seen.aligned_barrier)
    fail(report_divergent_barrier(thread, other));
}

static void barrier(uint32_t number, uint32_t count) {
  Thread *thread = running_thread();
  if (number >= SIM_BARRIERS || count % thread->team->job->image->lanes)
    fail(report_bad_barrier(number, count));
  check_same_barrier(thread);
  thread->state = THREAD_AT_BARRIER;
  thread->barrier = number;
  thread->barrier_count = count;
  fiber_suspend(&thread->fiber);
  thread->seen.aligned_barrier = NULL;
}

static const SimMeeting *meet(uint64_t lanes, uint32_t value, uint32_t source_lane) {
  Thread *thread = running_thread();
  thread->state = THREAD_MEETING;
  thread->named_lanes = lanes;
  thread->value = value;
  thread->source_lane = source_lane;
  fiber_suspend(&thread->fiber);
  return &thread->meeting;
}

__attribute__((noreturn)) static void stop(SimStop why) {
  fail(report_stop(why, running_thread()->team->job));
}

__attribute__((noinline)) static void *check_and_reach(const void *address, SimAccess access,
                                                       bool is_constant, const char *source_line) {
  uintptr_t plain = (uintptr_t)address;
  Error *error = memory_reach(running_thread(), &plain, access, is_constant);
  if (error) fail(*source_line ? error_wrap(error, "%s", source_line) : error);
  return (void *)plain;
}

// Managed memory may be all that a kernel uses, so it is let through quickly.
static void *reach(const void *address, SimAccess access, bool is_constant,
                   const char *source_line) {
  bool is_plain =
      access.space <= SIM_GLOBAL && !((uintptr_t)address & (SIM_TAG_BIT | (access.alignment - 1u)));
  if (is_plain && memory_is_known_as_shared(running_thread()->team, (uintptr_t)address))
    return (void *)address;
  return check_and_reach(address, access, is_constant, source_line);
}

static const char *reach_string(const char *string) {
  return reach(string, (SimAccess){SIM_GENERIC, SIM_READ, 1}, false, "");
}

static int print(const char *format, const void *packed) {
  return print_packed(format, packed, reach_string);
}

static void *allocate(size_t size) {
  return heap_allocate(running_thread()->team->job->heap, size);
}

static void release(void *memory) {
  Error *error = heap_release(running_thread()->team->job->heap, memory);
  if (error) fail(error);
}

static uintptr_t thread_pointer(void) {
#ifdef __powerpc64__
  register uintptr_t pointer __asm__("r13"); // gcc has no built-in function for it there
  __asm__("" : "=r"(pointer));
  return pointer;
#else
  return (uintptr_t)__builtin_thread_pointer();
#endif
}

SimHost team_operations(void) {
  return (SimHost){
      .thread_offset = (ptrdiff_t)((uintptr_t)&running - thread_pointer()),
      .yield = yield,
      .barrier = barrier,
      .meet = meet,
      .reach = reach,
      .stop = stop,
      .clock = clock_now,
      .print = print,
      .allocate = allocate,
      .release = release,
  };
}

static void destroy_threads(Team *team) {
  for (uint32_t i = 0; i < team->thread_room; i++) fiber_destroy(&team->threads[i].fiber);
  free(team->threads);
}

void team_destroy(Team *team) {
  destroy_threads(team);
  free(team->shared);
}

static Error *make_room(Team *team, const SimJob *job, size_t shared_size) {
  if (team->thread_room < job->team_size) {
    destroy_threads(team);
    team->threads = calloc(job->team_size, sizeof *team->threads);
    team->thread_room = team->threads ? job->team_size : 0;
  }
  size_t alignment = job->image->shared_alignment;
  if (team->shared_room <= shared_size || (uintptr_t)team->shared % alignment) {
    free(team->shared);
    team->shared = aligned_alloc(alignment, align_up(shared_size + 1, alignment));
    team->shared_room = team->shared ? shared_size + 1 : 0;
  }
  return team->threads && team->shared ? NULL : error_out_of_host_memory();
}

static void begin_thread(Team *team, uint32_t index, const uint32_t id[3]) {
  Thread *thread = &team->threads[index];
  uint32_t lanes = team->job->image->lanes;
  memcpy(thread->seen.id, id, sizeof thread->seen.id);
  thread->seen.lane = index & (lanes - 1);
  thread->seen.team = team->id;
  thread->seen.grid = &team->grid;
  thread->seen.shared = team->shared;
  thread->seen.polls_left = polls_for_a_step(team);
  thread->seen.depth = 0;
  thread->seen.aligned_barrier = NULL;
  thread->team = team;
  thread->index = (uint16_t)index;
  thread->warp = (uint16_t)(index >> __builtin_ctz(lanes));
  thread->state = THREAD_NEW;
  thread->misses = thread->most_misses = 0;
  thread->is_spinning = false;
  memory_set_tags(thread);
  team->warps[thread->warp].live |= lane_bit(thread);
  team->live_warps |= 1u << thread->warp;
  team_wake(team, thread);
}

static void begin_threads(Team *team) {
  memset(team->warps, 0, sizeof team->warps);
  memset(team->barriers, 0, sizeof team->barriers);
  team->live_warps = team->first_ready = team->ready_count = 0;
  team->has_preempted = false;
  const uint32_t *sides = team->grid.threads;
  uint32_t index = 0;
  for (uint32_t z = 0; z < sides[2]; z++)
    for (uint32_t y = 0; y < sides[1]; y++)
      for (uint32_t x = 0; x < sides[0]; x++) begin_thread(team, index++, (uint32_t[]){x, y, z});
}

Error *team_begin(Team *team, const SimJob *job, const FiberStack *stack, uint64_t number) {
  size_t shared_size = job->image->shared_size + job->grid.dynamic_shared_size;
  TRY(make_room(team, job, shared_size));
  memset(team->shared, POISON, shared_size);
  team->job = job;
  team->grid = job->grid;
  team->grid.stack_end = stack->end;
  team->number = number;
  team->host_range_count = 0;
  team->random = (uint64_t)job->seed << 32 ^ number;
  for (int d = 0; d < 3; d++) {
    team->id[d] = (uint32_t)(number % job->grid.teams[d]);
    number /= job->grid.teams[d];
  }
  begin_threads(team);
  return NULL;
}

static Thread *take_ready(Team *team) {
  uint16_t *first = &team->ready[team->first_ready % SIM_MOST_THREADS], *chosen = first;
  if (team->job->seed)
    chosen = &team->ready[(team->first_ready + random_below(&team->random, team->ready_count)) %
                          SIM_MOST_THREADS];
  Thread *thread = &team->threads[*chosen];
  *chosen = *first;
  team->first_ready++;
  team->ready_count--;
  team->warps[thread->warp].preempted &= ~lane_bit(thread);
  return thread;
}

// Brent's way to find a cycle: keep one state, for twice as long each time.
static void watch_for_spinning(Thread *thread) {
  uint64_t fingerprint = fiber_fingerprint(&thread->fiber);
  if (!thread->seen.has_signalled && fingerprint == thread->fingerprint) {
    thread->is_spinning = true;
    thread->misses = 0;
  } else if (thread->seen.has_signalled || ++thread->misses > thread->most_misses) {
    thread->is_spinning = false;
    thread->most_misses = thread->seen.has_signalled ? 0 : MIN(2 * thread->misses, LONGEST_CYCLE);
    thread->misses = 0;
    thread->fingerprint = fingerprint;
  }
  thread->seen.has_signalled = false;
}

static Error *step(Team *team, FiberStack *stack, Thread *thread) {
  bool is_new = thread->state == THREAD_NEW;
  thread->state = THREAD_READY;
  running = &thread->seen;
  FiberOutcome outcome = is_new ? fiber_start(stack, (void (*)(void *))team->job->kernel->entry,
                                              (void *)team->job->packed)
                                : fiber_resume(stack, &thread->fiber);
  if (outcome == FIBER_SUSPENDED) return fiber_save(stack, &thread->fiber);
  thread->state = THREAD_ENDED;
  if (outcome == FIBER_ENDED) return NULL;
  return outcome == FIBER_ABANDONED ? team->failure
                                    : report_about_thread(report_fault(stack, team->job), thread);
}

Error *team_advance(Team *team, FiberStack *stack, TeamProgress *progress) {
  bool watches = team->has_preempted, all_spin = watches;
  team->has_preempted = false;
  uint32_t steps = MAX(STEPS_IN_A_TURN * team->job->team_size, SHORTEST_TURN);
  for (; steps && team->ready_count; steps--) {
    Thread *thread = take_ready(team);
    TRY(step(team, stack, thread));
    team->has_preempted |= thread->state == THREAD_READY;
    if (watches && thread->state != THREAD_ENDED) watch_for_spinning(thread);
    all_spin &= thread->is_spinning && thread->state != THREAD_ENDED;
    sync_after_stop(team, thread);
  }
  if (team->live_warps && !team->ready_count) return report_deadlock(team);
  // A loop with barriers or shuffles in it may poll too seldom to yield in every turn.
  team->has_preempted |= all_spin;
  *progress = !team->live_warps     ? TEAM_ENDED
              : all_spin            ? TEAM_SPINNING
              : team->has_preempted ? TEAM_POLLING
                                    : TEAM_WORKING;
  return NULL;
}
