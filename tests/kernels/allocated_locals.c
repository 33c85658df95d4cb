// A local with an allocator still belongs to one thread.
// RUN: %cc -O1 %s -o %t && %run %t
#include "check.h"

enum { COUNT = 64 };

static void check_counts_up(const long *values) {
  for (int i = 0; i < COUNT; i++) CHECK_EQUAL(values[i], i);
}

// The threads meet at the critical section, between the write and the read.
static void by_directive(void) {
  long seen[COUNT];
#pragma omp target teams distribute parallel for map(from : seen) num_teams(2) thread_limit(32)
  for (int i = 0; i < COUNT; i++) {
    long own = i;
#pragma omp allocate(own) allocator(omp_large_cap_mem_alloc)
#pragma omp critical
    seen[i] = own;
  }
  check_counts_up(seen);
}

static void by_clause(void) {
  long seen[COUNT], own = 5;
#pragma omp target teams distribute parallel for map(from : seen) num_teams(2) thread_limit(32)    \
    firstprivate(own) allocate(omp_high_bw_mem_alloc : own) uses_allocators(omp_high_bw_mem_alloc)
  for (int i = 0; i < COUNT; i++) {
    own = i;
#pragma omp critical
    seen[i] = own;
  }
  check_counts_up(seen);
}

static void in_team_memory(void) {
  long seen[COUNT];
  int done = 0;
#pragma omp target map(from : seen) map(done)
#pragma omp teams loop
  for (int i = 0; i < COUNT; i++) {
    long tile[8];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
    for (int k = 0; k < 8; k++) tile[k] = i;
    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);
    seen[i] = tile[i % 8];
  }
  CHECK_EQUAL(done, COUNT);
  check_counts_up(seen);
}

static void copies_in_team_memory(void) {
  long seen[COUNT], own;
#pragma omp target map(from : seen)
#pragma omp parallel num_threads(COUNT) private(own) allocate(omp_pteam_mem_alloc : own)
  {
    own = omp_get_thread_num();
#pragma omp barrier
    seen[omp_get_thread_num()] = own;
  }
  check_counts_up(seen);
}

int main(void) {
  copies_in_team_memory();
  by_directive();
  by_clause();
  in_team_memory();
  return verdict();
}
