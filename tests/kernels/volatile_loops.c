// Loops on volatile variables see each change. The cli tests run the first with clang 16.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { SPINS = 1000, THREADS = 128, PATIENCE = 1 << 30 };

static void counts_in_a_volatile(void) {
  int last = 0;
#pragma omp target map(from : last)
  {
    volatile int spin;
    for (spin = 0; spin < SPINS; spin++) {
    }
    last = spin;
  }
  CHECK_EQUAL(last, SPINS);
}

// The last thread sets each flag once the first has begun to wait for it. With so many threads,
// they are in different warps.
static void waits_for_captured_flags(void) {
  int seen = 0;
#pragma omp target map(seen) thread_limit(THREADS)
  {
    volatile int stage = 0, first = 0, second = 0, third = 0;
#pragma omp parallel num_threads(THREADS)
    if (omp_get_thread_num() == 0) {
      int copy;
      stage = 1;
      while (!first) {
      }
      seen += first, stage = 2;
      for (int tries = 0; !second && tries < PATIENCE; tries++) {
      }
      seen += second, stage = 3;
      do copy = third;
      while (!copy);
      seen += copy;
    } else if (omp_get_thread_num() == omp_get_num_threads() - 1) {
      while (stage != 1) {
      }
      first = 1;
      while (stage != 2) {
      }
      second = 10;
      for (;;)
        if (stage == 3) break;
      third = 100;
    }
  }
  CHECK_EQUAL(seen, 111);
}

int main(int argc, char **argv) {
  counts_in_a_volatile();
  if (argc == 1) waits_for_captured_flags();
  return verdict();
}
