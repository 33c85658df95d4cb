#include "core/postman.h"

#include "base/clock.h"
#include "base/worker.h"

#include <signal.h>
#include <stdio.h>

// In nanoseconds. A thread that has just been answered often asks again at once.
enum { SPIN = 50000, LONGEST_NAP = 500000 };

static struct {
  pthread_mutex_t lock; // guards the next three; never held while a request is served
  pthread_cond_t has_work;
  unsigned running;
  bool is_started;
  Worker *worker;

  pthread_mutex_t list_lock;
  Mailbox *mailboxes;
  atomic_uint list_waiters;
} postman = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
             .list_lock = PTHREAD_MUTEX_INITIALIZER};

// A child has neither the thread nor its parent's kernels.
static void forget_parent(void) {
  pthread_mutex_init(&postman.lock, NULL);
  pthread_mutex_init(&postman.list_lock, NULL);
  pthread_cond_init(&postman.has_work, NULL);
  postman.list_waiters = postman.running = 0;
  postman.is_started = false;
  for (Mailbox *mailbox = postman.mailboxes; mailbox; mailbox = mailbox->next)
    mailbox->device->queues_with_mail = 0;
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_parent); }

// The postman would otherwise take the lock again before a waiter had woken.
static void lock_list(void) {
  postman.list_waiters++;
  pthread_mutex_lock(&postman.list_lock);
  postman.list_waiters--;
}

void postman_add(Mailbox *mailbox) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  lock_list();
  mailbox->next = postman.mailboxes;
  postman.mailboxes = mailbox;
  pthread_mutex_unlock(&postman.list_lock);
}

void postman_remove(Mailbox *mailbox) {
  lock_list();
  Mailbox **link = &postman.mailboxes;
  while (*link != mailbox) link = &(*link)->next;
  *link = mailbox->next;
  pthread_mutex_unlock(&postman.list_lock);
}

// A long kernel's text is flushed in its pauses, so that it shows before the kernel ends.
static bool make_round(bool flushes) {
  if (postman.list_waiters) return false;
  HOLD(&postman.list_lock);
  bool has_served = false;
  for (Mailbox *mailbox = postman.mailboxes; mailbox; mailbox = mailbox->next) {
    Device *device = mailbox->device;
    if (flushes && device->has_unflushed_mail) {
      fflush(stdout);
      device->has_unflushed_mail = false;
    }
    if (device->queues_with_mail) has_served |= mailbox_sweep(mailbox);
  }
  return has_served;
}

// Returns whether it had to sleep.
static bool wait_for_kernels(void) {
  HOLD(&postman.lock);
  bool sleeps = !postman.running;
  while (!postman.running) pthread_cond_wait(&postman.has_work, &postman.lock);
  return sleeps;
}

// A kernel cannot wake the host, so this polls, and naps for longer the longer it has been quiet.
static void serve(void *unused) {
  sigset_t broken_pipe; // ends the program here as it would on any of the program's threads
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_UNBLOCK, &broken_pipe, NULL);
  for (uint64_t last_work = clock_now();;) {
    if (wait_for_kernels()) last_work = clock_now();
    uint64_t quiet = clock_now() - last_work;
    if (make_round(quiet > LONGEST_NAP))
      last_work = clock_now();
    else if (quiet > SPIN)
      nanosleep(&(struct timespec){.tv_nsec = (long)MIN(quiet / 8, LONGEST_NAP)}, NULL);
  }
}

Error *postman_begin(Device *device) {
  HOLD(&postman.lock);
  if (!postman.is_started) TRY(worker_start(&postman.worker, serve, NULL));
  postman.is_started = true;
  device->queues_with_mail++;
  if (!postman.running++) pthread_cond_signal(&postman.has_work);
  return NULL;
}

Error *postman_end(Device *device) {
  if (device->has_unflushed_mail) fflush(stdout);
  HOLD(&postman.lock);
  device->queues_with_mail--;
  postman.running--;
  return atomic_exchange(&device->mail_error, NULL);
}
