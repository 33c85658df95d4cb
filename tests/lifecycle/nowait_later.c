// nowait goes on working after a thread that offloaded has ended, and in a child.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %if cpu %{ %run %t fork %}
#include "check.h"

#include <pthread.h>

static void *offload(void *unused) { return CHECK_EQUAL(verdict(), 0), NULL; }

static void check_nowait(void) {
  int sum = 0;
  for (int i = 1; i <= 3; i++) {
#pragma omp target nowait map(sum) depend(inout : sum)
    sum = sum * 10 + i;
  }
#pragma omp taskwait
  CHECK_EQUAL(sum, 123);
}

static void end_a_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, offload, NULL);
  pthread_join(thread, NULL);
}

static void use_a_child(void) {
  int status = -1;
  if (fork() == 0) {
    check_nowait();
    exit(verdict() + 7);
  }
  wait(&status);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 7);
}

int main(int argc, char **argv) {
  check_nowait();
  for (int round = 0; round < 2; round++) {
    argc > 1 ? use_a_child() : end_a_thread();
    check_nowait();
  }
  // These threads of libomp's lead teams, and end only when it shuts down.
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(2)
  offload(NULL);
  return verdict();
}
