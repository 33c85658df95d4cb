// A kernel that cannot go on is named, with the reason and the setting that helps.
// RUN: %cc -O1 %s -o %t && %run env LIBOMPTARGET_HEAP_SIZE=8M %t
#include "check.h"

#include <assert.h>

static void failed_assertion(void) {
#pragma omp target teams num_teams(3) thread_limit(64)
#pragma omp parallel num_threads(45)
  assert(omp_get_team_num() != 2 || omp_get_thread_num() != 33);
}

static void all_threads_fail(void) {
#pragma omp target teams distribute parallel for num_teams(1500) thread_limit(45)
  for (int i = 0; i < 1500 * 45; i++) abort();
}

static void error_directive(void) {
#pragma omp target
  {
#pragma omp error at(execution) severity(fatal) message("100% wrong")
  }
}

static void warning_directive(void) {
#pragma omp target
  {
#pragma omp error at(execution) severity(warning) message("odd")
  }
}

static void trap(void) {
#pragma omp target
  __builtin_trap();
}

__attribute__((noinline)) static void publish_local(char **published) {
  char shared[2 << 20];
  published[omp_get_thread_num()] = &shared[1];
#pragma omp barrier
}

static void full_heap(void) {
  char *published[64];
#pragma omp target parallel num_threads(64) map(from : published)
  publish_local(published);
}

static void too_much_shared_memory(void) {
#pragma omp target teams ompx_dyn_cgroup_mem(1 << 20)
  ;
}

static void struct_in_part(void) {
  struct {
    int *cells, count;
  } grid = {NULL, 1};
#pragma omp target data map(to : grid.count)
#pragma omp target
  if (grid.count) __builtin_trap();
}

int main(int argc, char **argv) {
  CHECK_ABORTS(failed_assertion, "in failed_assertion at|team 2, thread 33|an assertion failed at|"
                                 "faults.c:10: omp_get_team_num() != 2");
  CHECK_ABORTS(all_threads_fail, "in all_threads_fail at|it called abort");
  CHECK_ABORTS(error_directive, "in error_directive at|error directive at|faults.c:21: 100% wrong");
  CHECK_WARNS(warning_directive, "warning: team 0, thread|odd");
  CHECK_ABORTS(trap, "in trap at|trap");
  CHECK_ABORTS(full_heap, "in full_heap at|LIBOMPTARGET_HEAP_SIZE");
  CHECK_ABORTS(too_much_shared_memory, "in too_much_shared_memory at|ompx_dyn_cgroup_mem");
  CHECK_ABORTS(struct_in_part, "only 4 bytes of the 16 bytes of 'grid'|as a whole");
  return verdict();
}
