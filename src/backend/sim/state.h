// The state of one team of a simulated kernel: its threads, which are fibers, and what they wait
// for. A team belongs to the host thread that runs it.
#pragma once

#include "backend/host/fiber.h"
#include "backend/sim/driver.h"
#include "platform/segment.h"
#include "wire/simulator.h"

enum { SIM_MOST_THREADS = 1024, SIM_MOST_LANES = 64, SIM_MOST_WARPS = 32, SIM_BARRIERS = 16 };
enum { SIM_KNOWN_HOST_RANGES = 16 };

// What all teams of a launch have in common.
typedef struct {
  const SimImage *image;
  Extent image_extent;
  const SimKernel *kernel;
  const void *packed;
  SimGrid grid;
  uint32_t team_size, seed;
  const atomic_bool *is_cancelled; // by the fault of another kernel
  SimHeap *heap;
  bool has_own_heap; // as AMD's code has, if it calls malloc
} SimJob;

typedef enum {
  THREAD_NEW,
  THREAD_READY,
  THREAD_AT_BARRIER,
  THREAD_MEETING, // lanes that it named, or if it named none, those that are active
  THREAD_ENDED,
} ThreadState;

typedef struct Team Team;

typedef struct {
  SimThread seen; // by the image's code
  Team *team;
  uint16_t index, warp;
  ThreadState state;
  uint32_t barrier, barrier_count;
  uint64_t named_lanes;
  uint32_t value, source_lane;
  SimMeeting meeting;
  // A thread that keeps coming back to one state, and signals nothing, is only waiting.
  uint64_t fingerprint;
  uint16_t misses, most_misses;
  bool is_spinning;
  Fiber fiber;
} Thread;

typedef struct {
  uint64_t live, at_barrier, meeting, converging, preempted; // lanes
  uint32_t patience; // used up while some converge and others are preempted
} Warp;

struct Team {
  const SimJob *job;
  SimGrid grid;
  uint64_t number; // counting along x first
  uint32_t id[3];
  Error *failure;
  uint64_t random;

  Thread *threads;
  uint32_t thread_room;
  char *shared;
  size_t shared_room;
  Extent host_ranges[SIM_KNOWN_HOST_RANGES]; // the latest that it was found to reach
  size_t host_range_count;

  Warp warps[SIM_MOST_WARPS];
  uint32_t live_warps;
  struct {
    uint32_t warps, count; // a bit for each warp that has arrived; the threads that it waits for
  } barriers[SIM_BARRIERS];

  uint16_t ready[SIM_MOST_THREADS]; // a ring
  uint32_t first_ready, ready_count;
  bool has_preempted; // in the latest turn
};

static inline void team_wake(Team *team, Thread *thread) {
  if (thread->state != THREAD_NEW) thread->state = THREAD_READY;
  team->ready[(team->first_ready + team->ready_count++) % SIM_MOST_THREADS] = thread->index;
}

static inline uint64_t lane_bit(const Thread *thread) { return (uint64_t)1 << thread->seen.lane; }
