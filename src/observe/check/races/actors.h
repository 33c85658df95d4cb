// Who ran at each time, for the words of a finding. Only the recent past is kept. Everything here
// needs the kernels' lock.
#pragma once

#include "observe/check/races/order.h"
#include "observe/check/records/ledger.h"

enum { NOBODY = -1 };

typedef struct {
  Spot construct;
  int32_t team, thread;
  int64_t iteration;
  int64_t share;    // for a thread, its team's iteration
  const void *loop; // the code that began the loop that `iteration` is of
} Actor;

MUST_USE Error *actors_start(void);
void actors_forget_all(void);
// It acts from now on. With `is_counting`, each tick is its next iteration.
void actors_note(const Actor *actor, bool is_counting);
bool actors_are_counting(void);
// All is NOBODY if the time is too long ago.
Actor actors_at(Time time);
