// Runs a checked kernel's teams and threads as fibers, one at a time and always in the same order.
// Each runs until it ends, meets a barrier or seems to wait. All of this is under the kernels'
// lock.
#pragma once

#include "observe/check/races/present.h"
#include "openmp/cpu/stacks.h"
#include "openmp/cpu/substitute.h"

// A thread's place in a loop whose chunks it asks for one by one.
typedef struct {
  uint64_t start, step, trips;
  uint64_t next, length, stride; // in iterations
  uint64_t current;              // the first that has not ended
  bool is_ordered;
} Dispatch;

// A thread's implicit task.
typedef struct Member {
  struct Member *outer;
  int32_t number, size; // of the threads
  int32_t level, active_level;
  int32_t threads; // nthreads-var; 0 unless the program has set it
  bool has_chosen_size;
  Dispatch dispatch;
  struct Doacross *doacross;
  uint64_t singles, dispatches, doacross_loops; // how many it has met
  uint64_t ordered_iterations; // in the loops that it has left since the last barrier
} Member;

typedef struct {
  int32_t number, count, thread_limit;
  bool has_chosen_count;
} Team;

typedef struct Fiber Fiber;

// What the threads of a group share until their next barrier.
typedef struct {
  uint64_t ordered_turn;
  Time ordered_release;
  bool is_loop_cancelled;
} Phase;

// The teams of a league, the threads of a region, or a kernel's initial thread alone.
typedef struct {
  Level level;
  int32_t size;
  KernelCall body;
  Member member; // each one starts with this, but for its number
  Team team;
  const CpuGrid *grid;

  Phase phase;
  bool is_cancelled;
  void *copied_data;
  VECTOR(struct Doacross *) doacross_loops;

  // The scheduler's own.
  Agent *owner;
  Time phase_start;
  VECTOR(Fiber *) paused;
  int32_t started;
  Fiber *newest;
  CpuStack *newest_stack;
} Group;

struct Fiber {
  Agent agent;
  Group *group; // NULL for a thread that is in no kernel
  Member first, *member;
  Team team;
  int32_t next_threads, next_teams, next_limit; // the clauses of its next construct
  CpuStack *stack;
  enum { FIBER_READY, FIBER_AT_BARRIER } state;
};

// The caller's. A thread outside any kernel, as in a destructor, has one that is a team of its own.
Fiber *scheduler_fiber(void);
// The caller's group, if its innermost region has other threads; else NULL.
Group *scheduler_company(void);

// Returns when all have ended. The present agent owns them.
void scheduler_run(Group *group);
// It does nothing for a thread that is alone.
void scheduler_barrier(void);
void scheduler_give_way(void);
// Something has happened that a waiting thread may be waiting for.
void scheduler_note_progress(void);
