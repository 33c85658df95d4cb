#include "runtime/host_call/server.h"

#include "base/clock.h"
#include "platform/fork.h"
#include "platform/worker.h"

#include <signal.h>
#include <stdio.h>

// In nanoseconds.
enum {
  SPIN = 50000, // a thread that has just been answered often asks again at once
  LONGEST_NAP = 500000,
  LINGER = 2000000, // so that kernels in quick succession do not each pay for waking the thread
};

struct HostCallServer {
  Device *device;
  HostCallServer *next; // of another device

  // A launch raises `running` and then reads `is_awake`; the thread clears the second and then
  // reads the first. So one of them sees the other.
  atomic_uint running, launches;
  atomic_bool is_awake;

  Lock lock; // guards the rest. A request may offload, so it is served with no lock held
  bool is_started;
  Worker *worker;
  Mailbox *mailboxes;
  Mailbox *serving, *upcoming; // where the thread is in its round
};

static _Atomic(HostCallServer *) servers; // never freed

// A child has neither the threads nor its parent's kernels.
static void forget_parent(void) {
  for (HostCallServer *server = servers; server; server = server->next) {
    server->running = 0;
    server->serving = NULL;
    server->is_awake = server->is_started = false;
  }
}

static Error *create_server(Device *device) {
  fork_reset_in_child(forget_parent);
  HOLD(&device->lock);
  if (device->server) return NULL;
  HostCallServer *server = device->server = malloc(sizeof *server);
  if (!server) return error_out_of_host_memory();
  *server = (HostCallServer){device, .lock = LOCK(HOST_CALL_SERVER)};
  while (!atomic_compare_exchange_weak(&servers, &server->next, server)) {
  }
  return NULL;
}

Error *host_call_server_add(Mailbox *mailbox) {
  TRY(create_server(mailbox->device));
  HostCallServer *server = mailbox->device->server;
  HOLD(&server->lock);
  mailbox->next = server->mailboxes;
  server->mailboxes = mailbox;
  return NULL;
}

void host_call_server_remove(Mailbox *mailbox) {
  HostCallServer *server = mailbox->device->server;
  HOLD(&server->lock);
  Mailbox **link = &server->mailboxes;
  while (*link != mailbox) link = &(*link)->next;
  *link = mailbox->next;
  if (server->upcoming == mailbox) server->upcoming = mailbox->next;
  while (server->serving == mailbox) lock_wait(&server->lock);
}

// Lets go of the mailbox that was being served. NULL ends the round.
static Mailbox *next_in_round(HostCallServer *server) {
  HOLD(&server->lock);
  if (!server->serving) server->upcoming = server->mailboxes;
  server->serving = server->running ? server->upcoming : NULL;
  if (server->serving) server->upcoming = server->serving->next;
  lock_wake_all(&server->lock);
  return server->serving;
}

// A long kernel's text is flushed in its pauses, so that it shows before the kernel ends.
static bool make_round(HostCallServer *server, bool flushes) {
  if (flushes && server->device->has_unflushed_mail) {
    fflush(stdout);
    server->device->has_unflushed_mail = false;
  }
  bool has_served = false;
  for (Mailbox *mailbox; (mailbox = next_in_round(server));) has_served |= mailbox_sweep(mailbox);
  return has_served;
}

static void sleep_until_launch(HostCallServer *server) {
  HOLD(&server->lock);
  unsigned launches = server->launches;
  server->is_awake = false;
  while (!server->running && server->launches == launches) lock_wait(&server->lock);
  server->is_awake = true;
}

// A kernel cannot wake the host, so this polls, and naps for longer the longer it has been quiet.
static void poll_while_kernels_run(HostCallServer *server) {
  uint64_t now = clock_now(), last_mail = now, last_kernel = now;
  for (unsigned launches = server->launches; now - last_kernel < LINGER; now = clock_now()) {
    unsigned before = launches;
    launches = server->launches;
    if (server->running || launches != before) last_kernel = now;
    uint64_t quiet = now - last_mail;
    if (make_round(server, quiet > LONGEST_NAP))
      last_mail = clock_now();
    else if (quiet > SPIN)
      nanosleep(&(struct timespec){.tv_nsec = (long)MIN(quiet / 8, LONGEST_NAP)}, NULL);
  }
}

static void serve(void *server) {
  sigset_t broken_pipe; // ends the program here as it would on any of the program's threads
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_UNBLOCK, &broken_pipe, NULL);
  for (;;) {
    sleep_until_launch(server);
    poll_while_kernels_run(server);
  }
}

static Error *wake(HostCallServer *server) {
  HOLD(&server->lock);
  if (!server->is_started) TRY(worker_start(&server->worker, serve, server));
  server->is_started = true;
  lock_wake_all(&server->lock);
  return NULL;
}

Error *host_call_server_begin(Device *device) {
  HostCallServer *server = device->server;
  server->launches++;
  server->running++;
  Error *error = server->is_awake ? NULL : wake(server);
  return error ? error_first(error, host_call_server_end(device)) : NULL;
}

Error *host_call_server_end(Device *device) {
  if (!device->server->running) return NULL; // the work was a parent process's
  if (device->has_unflushed_mail) fflush(stdout);
  device->server->running--;
  return atomic_exchange(&device->mail_error, NULL);
}
