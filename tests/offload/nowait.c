// A nowait construct's task completes only after its copies, and honours its dependences.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %run env LIBOMP_USE_HIDDEN_HELPER_TASK=0 %t
#include "check.h"

enum { N = 4096, ROUNDS = 50 };

static void chain(void) {
  static int a[N];
  memset(a, 0, sizeof a);
#pragma omp target enter data map(to : a) nowait depend(out : a)
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp target teams distribute parallel for nowait depend(inout : a)
    for (int i = 0; i < N; i++) a[i] = a[i] % 1000 * 2 + 1;
  }
#pragma omp target exit data map(from : a) nowait depend(inout : a)
  int expected = 0, seen = -1;
  for (int round = 0; round < ROUNDS; round++) expected = expected % 1000 * 2 + 1;
#pragma omp task depend(in : a) shared(seen)
  seen = a[N - 1];
#pragma omp taskwait
  CHECK_EQUAL(seen, expected);
  CHECK(!is_present(a));
}

// Long enough that the tasks are handed back to libomp, and all read one table that none owns.
static void slow_regions_sharing_an_input(void) {
  enum { REGIONS = 12, SPINS = 200000 };
  static int table[N], results[REGIONS];
  for (int i = 0; i < N; i++) table[i] = i;
  for (int k = 0; k < REGIONS; k++) {
#pragma omp target map(to : table) map(from : results[k : 1]) nowait
    {
      int place = N - 1 - k;
      for (int spin = 0; spin < SPINS; spin++) place = table[place];
      results[k] = place;
    }
  }
#pragma omp taskwait
  for (int k = 0; k < REGIONS; k++) CHECK_EQUAL(results[k], N - 1 - k);
  CHECK(!is_present(table));
}

int main(void) {
  chain();
  slow_regions_sharing_an_input();
#pragma omp parallel num_threads(3)
#pragma omp single
  {
    chain();
    slow_regions_sharing_an_input();
  }
  return verdict();
}
