// Parallel regions and barriers, in SPMD and in generic kernels.
// RUN: %cc -O3 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

enum { MOST = 1024, ROUNDS = 5 };

#pragma omp declare target
// Each round reads what a neighbour wrote, so a barrier that lets anyone through early shows.
__attribute__((noinline)) static void rotate(int *ring, int *size) {
  int me = omp_get_thread_num(), count = omp_get_num_threads();
  ring[me] = me;
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp barrier
    int next = ring[(me + 1) % count];
#pragma omp barrier
    ring[me] = next;
  }
#pragma omp single
  *size = count;
}
#pragma omp end declare target

static void check_ring(const int *ring, int size, int expected_size) {
  CHECK_EQUAL(size, expected_size);
  for (int i = 0; i < size; i++) CHECK_EQUAL(ring[i], (i + ROUNDS) % size);
}

static void at_size(int threads) {
  int ring[MOST], size = 0, limit = 0;
  // A kernel that needs many registers may not get the largest team.
#pragma omp target parallel num_threads(threads) map(from : ring, size)
  rotate(ring, &size);
  check_ring(ring, size, threads == MOST && size >= MOST / 4 ? size : threads);

#pragma omp target teams num_teams(1) thread_limit(threads + 40) map(from : ring, size, limit)
  {
    int team_local = 0;
    limit = omp_get_thread_limit();
#pragma omp parallel num_threads(threads)
    rotate(ring, &team_local);
    size = team_local;
  }
  check_ring(ring, size, threads < limit ? threads : limit);
}

static void nested_regions_have_one_thread(void) {
  int wrong = 0;
#pragma omp target parallel num_threads(45) reduction(+ : wrong)
  {
    int outer = omp_get_thread_num();
#pragma omp parallel
    wrong += omp_get_level() != 2 || omp_get_active_level() != 1 || omp_get_num_threads() != 1 ||
             omp_get_thread_num() != 0 || omp_get_ancestor_thread_num(1) != outer ||
             omp_get_team_size(1) != 45;
    wrong += omp_get_level() != 1 || omp_get_thread_num() != outer;
  }
  CHECK_EQUAL(wrong, 0);
}

#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SIXTY_FOUR(X, n)                                                                           \
  EIGHT(X, n##0)                                                                                   \
  EIGHT(X, n##1)                                                                                   \
  EIGHT(X, n##2) EIGHT(X, n##3) EIGHT(X, n##4) EIGHT(X, n##5) EIGHT(X, n##6) EIGHT(X, n##7)
#define ALL(X) SIXTY_FOUR(X, a) SIXTY_FOUR(X, b)
#define DECLARE(name) int name = 1;
#define ADD(name) +name

static void any_number_of_captures(void) {
  ALL(DECLARE)
  int sum = 0;
#pragma omp target parallel num_threads(1) map(sum)
  sum = ALL(ADD);
  CHECK_EQUAL(sum, 128);
}

int main(void) {
  const int sizes[] = {1, 31, 33, 45, 64, MOST};
  for (int k = 0; k < 6; k++) at_size(sizes[k]);
  nested_regions_have_one_thread();
  any_number_of_captures();
  return verdict();
}
