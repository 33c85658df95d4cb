// A thread that runs one job at a time for one owner, and sleeps between jobs.
#pragma once

#include "base/error.h"

typedef struct Worker Worker;

// Starts `job` on *worker, which must be idle. The thread is created if *worker is NULL, and again
// after a fork. It lives until the process ends, takes no asynchronous signals, and may run on any
// of the process's processors, however its creator is bound.
MUST_USE Error *worker_start(Worker **worker, void (*job)(void *), void *argument);
// Returns when the job has.
void worker_finish(Worker *worker);
// Takes the job back, in place of that, if the thread has not begun it.
bool worker_withdraw(Worker *worker);
// From now on the thread spins so long before it sleeps, and so does worker_finish.
void worker_set_patience(Worker *worker, uint64_t nanoseconds);
