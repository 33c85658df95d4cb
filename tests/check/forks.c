// In a program built without --check, the checker takes its lock in each free. That includes those
// that libomp makes under its own locks, which `fork` takes too.
// RUN: %cc -O1 %s -o %t && %run ferry check %t
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>

static atomic_int stop;
static int table[100];

// libomp allocates and frees for each initial thread.
static void *meet_libomp(void *unused) { return omp_get_max_threads(), NULL; }

static void *start_threads(void *unused) {
  while (!stop) {
    pthread_t thread;
    pthread_create(&thread, NULL, meet_libomp, NULL);
    pthread_join(thread, NULL);
  }
  return NULL;
}

int main(void) {
  alarm(60);
  CHECK_EQUAL(verdict(), 0);
#pragma omp target enter data map(to : table)
  pthread_t thread;
  pthread_create(&thread, NULL, start_threads, NULL);
  for (int i = 0, status = -1; i < 100; i++) {
    if (fork() == 0) _exit(0);
    wait(&status);
    CHECK_EQUAL(status, 0);
  }
  stop = 1;
  pthread_join(thread, NULL);
#pragma omp target exit data map(release : table)
  return verdict();
}
