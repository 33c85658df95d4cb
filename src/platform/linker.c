// glibc does not export the lock, but dlsym holds it while it asks an indirect function's resolver
// for the address. So the job is that resolver's work.
#include "platform/linker.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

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

// A child cannot use a dynamic linker that another thread had left half way.
static pthread_mutex_t fork_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static atomic_int forks_under_way;

static void begin_fork(void) {
  forks_under_way++;
  pthread_mutex_lock(&fork_lock);
}

static void end_fork(void) {
  pthread_mutex_unlock(&fork_lock);
  forks_under_way--;
}

// A recursive mutex knows its owner by a number that the child does not have.
static void end_fork_in_child(void) {
  fork_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  forks_under_way = 0;
}

void linker_guard_forks(void) { pthread_atfork(begin_fork, end_fork, end_fork_in_child); }

static void run_unless_done(void *argument) {
  const Once *once = argument;
  if (*once->is_done) return;
  pthread_mutex_lock(&fork_lock);
  once->job.run(once->job.argument);
  pthread_mutex_unlock(&fork_lock);
  // A fork that has begun skips the handlers of what has just started, so that must not be used
  // yet.
  while (forks_under_way) sched_yield();
  *once->is_done = true;
}

void linker_once(atomic_bool *is_done, void (*job)(void *), void *argument) {
  if (!*is_done) linker_hold(run_unless_done, &(Once){is_done, {job, argument}});
}
