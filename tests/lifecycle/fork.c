// A CPU device or a simulator works in a child, whatever other threads were doing with it at the
// fork. A GPU says why it cannot.
// RUN: %cc -O2 %if nvidia || amd %{ -DON_GPU %} %s -o %t && %run %t
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>

enum { SIZE = 1 << 16, THREADS = 3, CHILDREN = 40 };

static int table[SIZE];
static atomic_int stop;

// All threads map the one table, so a child may inherit it while it arrives or leaves.
static int look_up(int index) {
  int value = -1;
#pragma omp target map(to : table) map(from : value)
  value = table[index];
  return value;
}

static void *keep_busy(void *unused) {
  while (!stop) CHECK_EQUAL(look_up(SIZE - 1), SIZE - 1);
  return NULL;
}

static int status_of_child(void) {
  int status;
  if (fork() == 0) {
    alarm(30);
    CHECK_EQUAL(look_up(SIZE - 2), SIZE - 2);
    exit(verdict());
  }
  wait(&status);
  return status;
}

static void on_a_gpu(void) {
  CHECK_EQUAL(look_up(5), 5);
  int status = status_of_child();
  CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  CHECK_EQUAL(look_up(6), 6);
}

static void on_the_host(void) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, keep_busy, NULL);
  for (int i = 0; i < CHILDREN && !failed_checks; i++) CHECK_EQUAL(status_of_child(), 0);
  stop = 1;
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
  for (int i = 0; i < SIZE; i++) table[i] = i;
#ifdef ON_GPU
  CHECK_WARNS(on_a_gpu, "cannot be used after fork|exec in the child");
#else
  on_the_host();
#endif
  return verdict();
}
