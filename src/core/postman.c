#include "core/postman.h"

#include "base/clock.h"
#include "base/worker.h"

#include <signal.h>
#include <stdio.h>

// In nanoseconds.
enum {
  SPIN = 50000, // a thread that has just been answered often asks again at once
  LONGEST_NAP = 500000,
  LINGER = 2000000, // so that kernels in quick succession do not each pay for waking the thread
};

static struct {
  // A launch raises `running` and then reads `is_awake`; the thread clears the second and then
  // reads the first. So one of them sees the other.
  atomic_uint running, launches;
  atomic_bool is_awake;

  pthread_mutex_t lock; // guards the next three; never held while a request is served
  pthread_cond_t has_work;
  bool is_started;
  Worker *worker;

  pthread_mutex_t list_lock; // held while a request is served
  Mailbox *mailboxes;
  atomic_uint list_waiters;
} postman = {.lock = PTHREAD_MUTEX_INITIALIZER,
             .has_work = PTHREAD_COND_INITIALIZER,
             .list_lock = PTHREAD_MUTEX_INITIALIZER};

// A child has neither the thread nor its parent's kernels.
static void forget_parent(void) {
  pthread_mutex_init(&postman.lock, NULL);
  pthread_mutex_init(&postman.list_lock, NULL);
  pthread_cond_init(&postman.has_work, NULL);
  postman.list_waiters = postman.running = 0;
  postman.is_awake = postman.is_started = false;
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

static void sleep_until_launch(void) {
  HOLD(&postman.lock);
  unsigned launches = postman.launches;
  postman.is_awake = false;
  while (!postman.running && postman.launches == launches)
    pthread_cond_wait(&postman.has_work, &postman.lock);
  postman.is_awake = true;
}

// A kernel cannot wake the host, so this polls, and naps for longer the longer it has been quiet.
static void poll_while_kernels_run(void) {
  uint64_t now = clock_now(), last_mail = now, last_kernel = now;
  for (unsigned launches = postman.launches; now - last_kernel < LINGER; now = clock_now()) {
    unsigned before = launches;
    launches = postman.launches;
    if (postman.running || launches != before) last_kernel = now;
    uint64_t quiet = now - last_mail;
    if (make_round(quiet > LONGEST_NAP))
      last_mail = clock_now();
    else if (quiet > SPIN)
      nanosleep(&(struct timespec){.tv_nsec = (long)MIN(quiet / 8, LONGEST_NAP)}, NULL);
  }
}

static void serve(void *unused) {
  sigset_t broken_pipe; // ends the program here as it would on any of the program's threads
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_UNBLOCK, &broken_pipe, NULL);
  for (;;) {
    sleep_until_launch();
    poll_while_kernels_run();
  }
}

static Error *wake(void) {
  HOLD(&postman.lock);
  if (!postman.is_started) TRY(worker_start(&postman.worker, serve, NULL));
  postman.is_started = true;
  pthread_cond_signal(&postman.has_work);
  return NULL;
}

Error *postman_begin(Device *device) {
  device->queues_with_mail++;
  postman.launches++;
  postman.running++;
  Error *error = postman.is_awake ? NULL : wake();
  return error ? error_first(error, postman_end(device)) : NULL;
}

Error *postman_end(Device *device) {
  if (!device->queues_with_mail) return NULL; // the work was a parent process's
  if (device->has_unflushed_mail) fflush(stdout);
  device->queues_with_mail--;
  postman.running--;
  return atomic_exchange(&device->mail_error, NULL);
}
