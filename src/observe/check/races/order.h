// What OpenMP orders within and between kernels. Checked kernels run one thread at a time, so one
// clock serves them all. A *strand* is a kernel, a team, a thread or an iteration, inside another:
//
//   kernel  |--------------------------------------------------------->
//   team        team 0            |team 1 ---------------------------->
//   thread                           thread 0       |thread 1 -------->
//   iteration                                          i = 4  |i = 5 ->  now
//   beside      ##################   ###############   #######
//
// All of the past is ordered before the present, but for what ran beside one of its strands. Locks
// and atomics order some of that too. They are followed by one number for each strand, which errs
// on the side of order: to acquire a release is to acquire all earlier ones.
//
// Everything here needs the kernels' lock (outstanding.h).
#pragma once

#include "base/vector.h"

// The bits below a tick are free for the users of a time.
typedef uint64_t Time;
#define TICK ((Time)1 << 28)

// It spares each access of a kernel a load of the variable's address.
#define NEAR __attribute__((visibility("hidden")))

extern NEAR Time order_time;

typedef struct {
  Time begin, end;
} Period;

typedef VECTOR(Period) Periods;

// LEVEL_SHARE is an iteration of a distribute loop, and LEVEL_ITERATION one that a thread runs.
typedef enum {
  LEVEL_NONE,
  LEVEL_ITERATION,
  LEVEL_THREAD,
  LEVEL_SHARE,
  LEVEL_TEAM,
  LEVEL_KERNEL
} Level;

// `critical`, `ordered` and locks reach only a team. Atomics reach the device.
typedef enum { SCOPE_TEAM, SCOPE_DEVICE, SCOPE_COUNT } Scope;

typedef struct {
  Time acquired[SCOPE_COUNT];
  Time observed; // by an atomic read, and acquired at the next flush
} Knowledge;

typedef struct Strand {
  struct Strand *parent;
  Level level;
  Period siblings;           // the earlier strands of its kind; it starts where this ends
  Periods pauses;            // in order; what ran while it waited
  Knowledge known, gathered; // its own, and that of its children that have ended
  Time flushed;
  Time published[SCOPE_COUNT]; // its past until then has been released
} Strand;

MUST_USE Error *order_start(void);
// Sets the clock back. No strand or time may be in use.
void order_restart(void);

// Starts the strand now, beside all that has run since `siblings_since`.
void order_begin(Strand *strand, Strand *parent, Level level, Time siblings_since);
void order_end(Strand *strand);
// What its ended children knew, it knows.
void order_join(Strand *strand);
void order_add_pause(Strand *strand, Period period);

// The widest level that keeps the time apart from the strand's present; LEVEL_NONE if none does.
Level order_gap(const Strand *strand, Time time);

// Releases the strand's past before `until`, and returns what an acquirer has to know.
Time order_release(Strand *strand, Scope scope, Time until);
static inline void order_acquire(Strand *strand, Scope scope, Time release) {
  strand->known.acquired[scope] = MAX(strand->known.acquired[scope], release);
}
// Where the time of an object's latest release is kept. Objects may share one.
Time *order_latest_release(Scope scope, const void *object);

static inline bool period_holds(Period period, Time time) {
  return time - period.begin < period.end - period.begin;
}
