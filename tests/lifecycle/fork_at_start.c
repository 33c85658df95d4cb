// A child works even if other threads were just starting the runtime. Each round has its own start.
// REQUIRES: cpu || sim || sim64
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

#include <pthread.h>

static void *offload(void *unused) { return CHECK_EQUAL(verdict(), 0), NULL; }

static int status_of(int (*work)(int), int delay) {
  int status = -1;
  if (fork() == 0) {
    alarm(20);
    _exit(work(delay));
  }
  wait(&status);
  return status;
}

static int run_a_kernel(int unused) { return verdict(); }

static int fork_during_start(int delay) {
  pthread_t thread;
  pthread_create(&thread, NULL, offload, NULL);
  usleep(delay);
  return status_of(run_a_kernel, 0) != 0;
}

int main(void) {
  for (int delay = 0; delay < 3000 && !failed_checks; delay += 75)
    CHECK_EQUAL(status_of(fork_during_start, delay), 0);
  return verdict();
}
