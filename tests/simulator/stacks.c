// A kernel's frames may be as large as a GPU allows, with no setting.
// RUN: %cc -O1 %s -o %t && %run %t
#include "check.h"

#include <ompx.h>

#ifdef __AMDGCN__
enum { COUNT = 15000 };
#else
enum { COUNT = 62000 };
#endif

#pragma omp begin declare target
typedef struct {
  int values[COUNT];
} Half;

__attribute__((noinline)) int changed_copy(Half copy, int index) {
  ompx_sync_block_acq_rel();
  return ++*(volatile int *)&copy.values[index];
}

__attribute__((noinline)) int keeps_its_frame(int thread) {
  Half own;
  for (int i = 0; i < COUNT; i++) own.values[i] = i + thread;
  return changed_copy(own, thread) == 2 * thread + 1 && own.values[thread] == 2 * thread;
}
#pragma omp end declare target

int main(void) {
  int kept = 0;
#pragma omp target teams ompx_bare num_teams(2) thread_limit(40) map(kept)
  __atomic_fetch_add(&kept, keeps_its_frame(ompx_thread_id_x()), __ATOMIC_RELAXED);
  CHECK_EQUAL(kept, 80);
  return verdict();
}
