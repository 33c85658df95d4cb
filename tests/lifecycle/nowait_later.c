// nowait goes on working while and after a thread that used OpenMP ends, and in a child.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %run %t pending
// RUN: %if cpu || sim || sim64 %{ %run %t fork %}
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

static void *use_only_libomp(void *unused) { return CHECK(omp_get_max_threads() > 0), NULL; }

static void end_a_thread(void *(*body)(void *)) {
  pthread_t thread;
  pthread_create(&thread, NULL, body, NULL);
  pthread_join(thread, NULL);
}

// The constructs cannot start until the thread has ended.
static void end_a_thread_before_constructs_start(void) {
  int sum = 0;
  omp_event_handle_t event;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task detach(event) depend(out : sum)
    sum = 1;
    for (int i = 2; i <= 3; i++) {
#pragma omp target nowait map(sum) depend(inout : sum)
      sum = sum * 10 + i;
    }
    end_a_thread(use_only_libomp);
    omp_fulfill_event(event);
  }
  CHECK_EQUAL(sum, 123);
}

static void end_a_thread_while_constructs_run(void) {
  int sum = 0;
  for (int i = 0; i < 50; i++) {
#pragma omp target nowait map(sum) depend(inout : sum)
    sum++;
  }
  end_a_thread(use_only_libomp);
#pragma omp taskwait
  CHECK_EQUAL(sum, 50);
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
  const char *variant = argc > 1 ? argv[1] : "";
  if (strcmp(variant, "pending") == 0) end_a_thread_before_constructs_start();
  if (argc == 1) end_a_thread_while_constructs_run();
  for (int round = 0; round < 2; round++) {
    strcmp(variant, "fork") == 0 ? use_a_child() : end_a_thread(offload);
    check_nowait();
  }
  // These threads of libomp's lead teams, and end only when it shuts down.
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(2)
  offload(NULL);
  return verdict();
}
