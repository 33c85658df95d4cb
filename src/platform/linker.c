// glibc does not export the lock, but dlsym holds it while it asks an indirect function's resolver
// for the address. So the job is that resolver's work.
#include "platform/linker.h"

#include "platform/lock.h"

#include <dlfcn.h>

typedef struct {
  void (*run)(void *);
  void *argument;
} Job;

static _Thread_local Job pending;

static void run_pending(void) {
  const Job job = pending;
  pending.run = NULL;
  if (job.run) job.run(job.argument);
}

__attribute__((used)) static void (*resolve(void))(void) {
  run_pending();
  return run_pending;
}

__attribute__((ifunc("resolve"), visibility("default"))) void __ferry_under_linker_lock(void);

// Ferry's own command and its unit tests export no symbols, and load no plug-ins either.
void linker_hold(void (*job)(void *), void *argument) {
  pending = (Job){job, argument};
  if (!dlsym(RTLD_DEFAULT, "__ferry_under_linker_lock")) run_pending();
  pending.argument = NULL; // it may be on the caller's stack
}

typedef struct {
  atomic_bool *is_done;
  Job job;
} Once;

static void run_unless_done(void *argument) {
  static Lock lock = RECURSIVE_LOCK(LINKER_JOB);
  const Once *once = argument;
  if (*once->is_done) return;
  HOLD(&lock);
  once->job.run(once->job.argument);
  *once->is_done = true;
}

void linker_once(atomic_bool *is_done, void (*job)(void *), void *argument) {
  if (!*is_done) linker_hold(run_unless_done, &(Once){is_done, {job, argument}});
}
