// The thread of a kernel that runs now, in the form that each access needs. It belongs to whoever
// holds the kernels' lock.
#pragma once

#include "observe/check/races/actors.h"
#include "observe/check/races/history.h"

typedef struct {
  Extent extent;
  const char *name; // encoded
  const void *code; // in its function
} Local;

typedef VECTOR(Storage) Storages;

// Whom a thread that combines its value with the original keeps out meanwhile.
typedef enum { REDUCTION_NONE, REDUCTION_IN_TEAM, REDUCTION_IN_LEAGUE } Reduction;

// One of OpenMP's threads in a kernel.
typedef struct Agent {
  struct Agent *parent;
  Extent stack;
  VECTOR(Local) locals;
  const Storages *unmapped_items; // of the root: what its clauses name in the host's own memory
  Strand own, loop;
  Strand *strand; // `loop` while it is in one
  Actor actor;    // is up to date only while another runs
  // It has learned which thread or team it is, so its iterations may count on sharing one.
  bool knows_itself;
  bool is_loose; // each iteration of its loop is a strand
  Reduction reduction;
  unsigned serial_regions; // that it is inside; their loops are its own business
  unsigned locks, polls;
  void (*give_way)(void);
} Agent;

// No iteration has this number, so the next one takes the long way.
#define NO_ITERATION UINT64_MAX

typedef struct {
  Extent stack; // the agent's
  Time horizon; // all that is earlier is ordered
  Stamp mode;   // STAMP_ATOMIC during a reduction
  uint64_t next_iteration;
  Time *iteration_start;
  // Some of what ran beside it: its loop's iterations since then, and two periods.
  Time loose_since;
  Period other_threads, other_teams;
  uintptr_t last_read_again;
  unsigned repeats;
  Agent *agent;
} Present;

extern NEAR Present present;

static inline bool present_owns(uintptr_t address) {
  return address - present.stack.begin < extent_size(present.stack);
}

// Whether the caller is that thread. Any may ask: constructors run outside kernels.
static inline bool present_is_caller(void) {
  const char here = 0;
  return present_owns((uintptr_t)&here);
}

// The outermost of the present agent's ancestors.
const Agent *present_root(void);

// The agent may be waiting for another, which cannot run unless this one gives way.
void present_poll(void);
