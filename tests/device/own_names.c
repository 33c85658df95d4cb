// A program may use any name that the runtime has for its own purposes.
// RUN: %cc -O1 %s -o %t && %run %t
#include "check.h"

#pragma omp begin declare target
int thread_contexts = 1;
__attribute__((noinline)) int fail(void) { return 20; }
__attribute__((noinline)) int gpu_thread_id(void) { return 300; }
__attribute__((noinline)) int task_run(void) { return 4000; }
#pragma omp end declare target

int main(void) {
  int sum = 0;
#pragma omp target parallel num_threads(2) reduction(+ : sum)
  sum += thread_contexts + fail() + gpu_thread_id() + task_run();
  CHECK_EQUAL(sum, 2 * 4321);
  return verdict();
}
