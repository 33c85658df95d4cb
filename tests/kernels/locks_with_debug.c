// Critical sections, locks and atomics, on variables of a team and of a thread's own stack.
// RUN: %cc -O2 -g %s -o %t && %run %t
#include "check.h"

static void of_a_team(void) {
  long got = 0, wanted = 0;
#pragma omp target map(tofrom : got, wanted)
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(64)
    {
#pragma omp critical
      got += 1;
#pragma omp barrier
      for (int is_done = 0; !is_done;)
        if ((is_done = omp_test_lock(&lock))) got += 2, omp_unset_lock(&lock);
#pragma omp single
      wanted = 3L * omp_get_num_threads();
    }
    omp_destroy_lock(&lock);
  }
  CHECK_EQUAL(got, wanted);
}

__attribute__((noinline)) static void count(int *counter) {
#pragma omp atomic
  ++*counter;
}

static void of_a_thread(void) {
  int total = 0;
#pragma omp target teams distribute parallel for map(total)
  for (int i = 0; i < 100; i++) {
    int own = 0;
    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_lock(&lock);
    count(&own);
    omp_unset_lock(&lock);
    omp_destroy_lock(&lock);
    if (own == 1) count(&total);
  }
  CHECK_EQUAL(total, 100);
}

int main(void) {
  of_a_team();
  of_a_thread();
  return verdict();
}
