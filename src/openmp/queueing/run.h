// A thread's run: the constructs that it has queued since it last waited. They are all on one
// stream of one device, whose Construct the thread keeps between them.
#pragma once

#include "openmp/construct.h"

// Whether anything may be queued. The setting forbids it, and so does an observer from then on.
bool run_is_allowed(void);

// As construct_begin. The construct follows the run if that is on its target, and else waits for
// it.
MUST_USE Error *run_begin(Target *target, ConstructKind kind, const char *site, bool is_nowait,
                          Construct **construct);
// Makes the submitted construct the run's latest, if it may be. If not, the caller is to finish it,
// which ends the run too.
MUST_USE Error *run_extend(Construct *construct, bool *is_queued);

// Ends the run. The first leaves it to the caller to finish, and returns NULL if there is none.
Construct *run_take(void);
MUST_USE Error *run_wait(void);
