#include "runtime/host_call/server.h"

#include "base/clock.h"
#include "platform/worker.h"

#include <signal.h>
#include <stdio.h>

// In nanoseconds.
enum {
  SPIN = 50000, // a thread that has just been answered often asks again at once
  LONGEST_NAP = 500000,
  LINGER = 2000000, // so that kernels in quick succession do not each pay for waking the thread
};

struct Postman {
  Device *device;
  Postman *next; // of another device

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
};

static _Atomic(Postman *) postmen; // never freed

static void reset(Postman *postman) {
  pthread_mutex_init(&postman->lock, NULL);
  pthread_mutex_init(&postman->list_lock, NULL);
  pthread_cond_init(&postman->has_work, NULL);
  postman->list_waiters = postman->running = 0;
  postman->is_awake = postman->is_started = false;
}

// A child has neither the threads nor its parent's kernels.
static void forget_parent(void) {
  for (Postman *postman = postmen; postman; postman = postman->next) reset(postman);
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_parent); }

static Error *appoint(Device *device) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  HOLD(&device->lock);
  if (device->postman) return NULL;
  Postman *postman = device->postman = calloc(1, sizeof *postman);
  if (!postman) return error_out_of_host_memory();
  postman->device = device;
  reset(postman);
  while (!atomic_compare_exchange_weak(&postmen, &postman->next, postman)) {
  }
  return NULL;
}

// The postman would otherwise take the lock again before a waiter had woken.
static void lock_list(Postman *postman) {
  postman->list_waiters++;
  pthread_mutex_lock(&postman->list_lock);
  postman->list_waiters--;
}

Error *postman_add(Mailbox *mailbox) {
  TRY(appoint(mailbox->device));
  Postman *postman = mailbox->device->postman;
  lock_list(postman);
  mailbox->next = postman->mailboxes;
  postman->mailboxes = mailbox;
  pthread_mutex_unlock(&postman->list_lock);
  return NULL;
}

void postman_remove(Mailbox *mailbox) {
  Postman *postman = mailbox->device->postman;
  lock_list(postman);
  Mailbox **link = &postman->mailboxes;
  while (*link != mailbox) link = &(*link)->next;
  *link = mailbox->next;
  pthread_mutex_unlock(&postman->list_lock);
}

// A long kernel's text is flushed in its pauses, so that it shows before the kernel ends.
static bool make_round(Postman *postman, bool flushes) {
  if (postman->list_waiters) return false;
  HOLD(&postman->list_lock);
  if (flushes && postman->device->has_unflushed_mail) {
    fflush(stdout);
    postman->device->has_unflushed_mail = false;
  }
  bool has_served = false;
  for (Mailbox *mailbox = postman->mailboxes; mailbox && postman->running; mailbox = mailbox->next)
    has_served |= mailbox_sweep(mailbox);
  return has_served;
}

static void sleep_until_launch(Postman *postman) {
  HOLD(&postman->lock);
  unsigned launches = postman->launches;
  postman->is_awake = false;
  while (!postman->running && postman->launches == launches)
    pthread_cond_wait(&postman->has_work, &postman->lock);
  postman->is_awake = true;
}

// A kernel cannot wake the host, so this polls, and naps for longer the longer it has been quiet.
static void poll_while_kernels_run(Postman *postman) {
  uint64_t now = clock_now(), last_mail = now, last_kernel = now;
  for (unsigned launches = postman->launches; now - last_kernel < LINGER; now = clock_now()) {
    unsigned before = launches;
    launches = postman->launches;
    if (postman->running || launches != before) last_kernel = now;
    uint64_t quiet = now - last_mail;
    if (make_round(postman, quiet > LONGEST_NAP))
      last_mail = clock_now();
    else if (quiet > SPIN)
      nanosleep(&(struct timespec){.tv_nsec = (long)MIN(quiet / 8, LONGEST_NAP)}, NULL);
  }
}

static void serve(void *postman) {
  sigset_t broken_pipe; // ends the program here as it would on any of the program's threads
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_UNBLOCK, &broken_pipe, NULL);
  for (;;) {
    sleep_until_launch(postman);
    poll_while_kernels_run(postman);
  }
}

static Error *wake(Postman *postman) {
  HOLD(&postman->lock);
  if (!postman->is_started) TRY(worker_start(&postman->worker, serve, postman));
  postman->is_started = true;
  pthread_cond_signal(&postman->has_work);
  return NULL;
}

Error *postman_begin(Device *device) {
  Postman *postman = device->postman;
  postman->launches++;
  postman->running++;
  Error *error = postman->is_awake ? NULL : wake(postman);
  return error ? error_first(error, postman_end(device)) : NULL;
}

Error *postman_end(Device *device) {
  if (!device->postman->running) return NULL; // the work was a parent process's
  if (device->has_unflushed_mail) fflush(stdout);
  device->postman->running--;
  return atomic_exchange(&device->mail_error, NULL);
}
