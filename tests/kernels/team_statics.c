// Each team has its own copy of these static variables, on the CPU device too.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %if since-22 %{ %cc -O0 -fopenmp-version=60 -DGROUPPRIVATE %s -o %t.6 && %run %t.6 %}
#include "check.h"

enum { THREADS = 64 };

#ifdef GROUPPRIVATE
int tile[THREADS];
#pragma omp groupprivate(tile)
#else
#pragma omp begin declare target
int tile[THREADS] __attribute__((loader_uninitialized));
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target
#endif

int main(void) {
  int wrong = 0;
#pragma omp target teams num_teams(500) thread_limit(THREADS) reduction(+ : wrong)
#pragma omp parallel reduction(+ : wrong)
  {
#ifdef GROUPPRIVATE
    static int inner;
#pragma omp groupprivate(inner)
#else
    static int inner __attribute__((loader_uninitialized));
#pragma omp allocate(inner) allocator(omp_pteam_mem_alloc)
#endif
    int thread = omp_get_thread_num(), team = omp_get_team_num();
    tile[thread] = team;
    if (thread == 0) inner = team;
#pragma omp barrier
    wrong += tile[omp_get_num_threads() - 1 - thread] != team || inner != team;
  }
  CHECK_EQUAL(wrong, 0);
  return verdict();
}
