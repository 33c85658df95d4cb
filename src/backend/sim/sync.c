#include "backend/sim/sync.h"

// What a lane reads from one that did not take part.
#define UNDEFINED_VALUE 0x7f7f7f7fu

// NVIDIA's lanes are independent, so those that converge wait only so long for one that polls.
enum { PATIENCE = 4096 };

#define EACH_BIT(bit, mask)                                                                        \
  for (uint64_t bit##_rest = (mask), bit;                                                          \
       bit##_rest && (bit = (uint64_t)__builtin_ctzll(bit##_rest), true);                          \
       bit##_rest &= bit##_rest - 1)

static uint32_t warp_size(const Team *team) { return team->job->image->lanes; }
static Thread *lanes_of(Team *team, uint64_t warp) {
  return team->threads + warp * warp_size(team);
}

// A barrier counts warps, whatever number of their lanes has ended or never existed.
static void complete_barrier(Team *team, uint32_t number) {
  uint32_t arrived = team->barriers[number].warps, count = team->barriers[number].count;
  if (count ? (uint32_t)__builtin_popcount(arrived) * warp_size(team) < count
            : arrived != team->live_warps)
    return;
  team->barriers[number].warps = 0;
  EACH_BIT (warp, arrived) {
    Thread *lanes = lanes_of(team, warp);
    uint64_t waiting = team->warps[warp].at_barrier;
    team->warps[warp].at_barrier = 0;
    EACH_BIT (lane, waiting) team_wake(team, &lanes[lane]);
  }
}

static void arrive_as_warp(Team *team, uint32_t warp) {
  const Thread *lanes = lanes_of(team, warp);
  uint64_t waiting = team->warps[warp].at_barrier;
  const Thread *first = &lanes[__builtin_ctzll(waiting)];
  EACH_BIT (lane, waiting)
    if (lanes[lane].barrier != first->barrier) return;
  team->barriers[first->barrier].warps |= 1u << warp;
  team->barriers[first->barrier].count = first->barrier_count;
  complete_barrier(team, first->barrier);
}

static void hold_meeting(Team *team, Warp *warp, Thread *lanes, uint64_t present) {
  uint64_t ballot = 0;
  EACH_BIT (lane, present) ballot |= (uint64_t)(lanes[lane].value != 0) << lane;
  EACH_BIT (lane, present) {
    uint32_t source = lanes[lane].source_lane % SIM_MOST_LANES;
    lanes[lane].meeting = (SimMeeting){
        present, ballot, present >> source & 1 ? lanes[source].value : UNDEFINED_VALUE};
    team_wake(team, &lanes[lane]);
  }
  warp->meeting &= ~present;
  warp->converging &= ~present;
}

// All that it named and that have not ended must be there, and have named the same.
static void try_to_meet(Team *team, Warp *warp, Thread *lanes, uint64_t named) {
  uint64_t wanted = named & warp->live;
  if (wanted & ~warp->meeting) return;
  EACH_BIT (lane, wanted)
    if ((lanes[lane].named_lanes & warp->live) != wanted) return;
  hold_meeting(team, warp, lanes, wanted);
}

// Negative if `a` is further behind in the program.
static int compare_places(const SimThread *a, const SimThread *b) {
  uint32_t depth = MIN(MIN(a->depth, b->depth), SIM_PATH_LENGTH);
  for (uint32_t i = 0; i < depth; i++)
    if (a->path[i] != b->path[i]) return a->path[i] < b->path[i] ? -1 : 1;
  return (a->depth < b->depth) - (a->depth > b->depth);
}

static uint64_t furthest_behind(const Thread *lanes, uint64_t among) {
  uint64_t group = 0;
  EACH_BIT (lane, among) {
    int order = group ? compare_places(&lanes[lane].seen, &lanes[__builtin_ctzll(group)].seen) : 0;
    if (order < 0) group = 0;
    if (order <= 0) group |= (uint64_t)1 << lane;
  }
  return group;
}

// Lanes go on together once no other can still come to their place.
static void try_to_converge(Team *team, Warp *warp, Thread *lanes) {
  if (warp->live & ~(warp->at_barrier | warp->meeting | warp->converging | warp->preempted)) return;
  bool is_lockstep = warp_size(team) == SIM_MOST_LANES;
  if (!is_lockstep && warp->preempted && warp->patience++ < PATIENCE) return;
  uint64_t group = furthest_behind(lanes, warp->converging | (is_lockstep ? warp->preempted : 0));
  if (group & warp->preempted) return;
  warp->patience = 0;
  hold_meeting(team, warp, lanes, group);
}

static void note_end(Team *team, Warp *warp, Thread *thread) {
  Thread *lanes = thread - thread->seen.lane;
  warp->live &= ~lane_bit(thread);
  EACH_BIT (lane, warp->meeting)
    if (warp->meeting >> lane & 1) try_to_meet(team, warp, lanes, lanes[lane].named_lanes);
  if (warp->live) return;
  team->live_warps &= ~(1u << thread->warp);
  for (uint32_t number = 0; number < SIM_BARRIERS; number++)
    if (team->barriers[number].warps) complete_barrier(team, number);
}

void sync_after_stop(Team *team, Thread *thread) {
  Warp *warp = &team->warps[thread->warp];
  Thread *lanes = thread - thread->seen.lane;
  if (thread->state == THREAD_ENDED) {
    note_end(team, warp, thread);
  } else if (thread->state == THREAD_AT_BARRIER) {
    warp->at_barrier |= lane_bit(thread);
  } else if (thread->state == THREAD_READY) {
    warp->preempted |= lane_bit(thread);
    team_wake(team, thread);
  } else if (thread->named_lanes) {
    warp->meeting |= lane_bit(thread);
    try_to_meet(team, warp, lanes, thread->named_lanes);
  } else {
    warp->converging |= lane_bit(thread);
  }
  if (warp->converging) try_to_converge(team, warp, lanes);
  if (warp->live && warp->at_barrier == warp->live) arrive_as_warp(team, thread->warp);
}
