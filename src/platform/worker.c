#include "platform/worker.h"

#include "base/clock.h"
#include "platform/fork.h"
#include "platform/processors.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct Worker {
  sem_t has_job, is_done;
  void (*job)(void *);
  void *argument;
  _Atomic(uint64_t) patience; // nanoseconds for which either side spins before it sleeps
  unsigned born_in;           // the value of `forks` when the thread started
};

static unsigned forks; // written only in a fresh child, which has one thread

static void note_fork(void) { forks++; }

static void wait_for(const Worker *worker, sem_t *semaphore) {
  for (uint64_t start = clock_now(); clock_now() - start < worker->patience;)
    if (sem_trywait(semaphore) == 0) return;
  while (sem_wait(semaphore) != 0) {
  }
}

static void *serve(void *argument) {
  Worker *worker = argument;
  for (;;) {
    wait_for(worker, &worker->has_job);
    worker->job(worker->argument);
    sem_post(&worker->is_done);
  }
  return NULL;
}

static Error *start_thread(Worker *worker) {
  fork_reset_in_child(note_fork);
  sem_init(&worker->has_job, 0, 0);
  sem_init(&worker->is_done, 0, 0);

  // The program's signals are for the program's threads; faults must still reach their handlers.
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (size_t i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t thread;
  int status = pthread_create(&thread, NULL, serve, worker);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (status)
    return error_advise(
        error_new(ERROR_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(status)),
        "raise the limit on processes (ulimit -u)");
  processors_give_to(thread);
  pthread_setname_np(thread, "ferry");
  pthread_detach(thread);
  worker->born_in = forks;
  return NULL;
}

Error *worker_start(Worker **worker, void (*job)(void *), void *argument) {
  if (!*worker) {
    if (!(*worker = calloc(1, sizeof **worker))) return error_out_of_host_memory();
    (*worker)->born_in = forks - 1;
  }
  if ((*worker)->born_in != forks) TRY(start_thread(*worker));
  (*worker)->job = job;
  (*worker)->argument = argument;
  sem_post(&(*worker)->has_job);
  return NULL;
}

void worker_finish(Worker *worker) { wait_for(worker, &worker->is_done); }
void worker_set_patience(Worker *worker, uint64_t nanoseconds) { worker->patience = nanoseconds; }
bool worker_withdraw(Worker *worker) { return sem_trywait(&worker->has_job) == 0; }
