// Chains of nowait constructs keep their order, and do not hold up the thread that makes them.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %run env LIBOMP_USE_HIDDEN_HELPER_TASK=0 %t undeferred
#include "Inputs/brake.h"

enum { STEPS = 200 };
static unsigned a[1], b[1];

static unsigned expected(unsigned value, int steps) {
  for (int step = 0; step < steps; step++) value = 3 * value + step;
  return value;
}

static void one_variable(void) {
  unsigned seen = 0;
  a[0] = 1;
#pragma omp target data map(to : a)
  {
    for (int step = 0; step < STEPS; step++) {
#pragma omp target nowait depend(inout : a)
      a[0] = 3 * a[0] + step;
    }
#pragma omp target update from(a) nowait depend(inout : a)
#pragma omp task depend(in : a) shared(seen)
    seen = a[0];
#pragma omp taskwait
  }
  CHECK_EQUAL(seen, expected(1, STEPS));
}

// It starts behind a task of the host's, and a taskgroup ends it.
static void swapped(void) {
  unsigned *now = a, *next = b;
#pragma omp target data map(a, b)
#pragma omp taskgroup
  {
#pragma omp task depend(out : a[0])
    {
      usleep(2000);
      a[0] = 2;
#pragma omp target update to(a)
    }
    for (int step = 0; step < STEPS; step++) {
#pragma omp target nowait depend(in : now[0]) depend(out : next[0])
      *next = 3 * *now + step;
      unsigned *old = now;
      now = next, next = old;
    }
  }
  CHECK_EQUAL(*now, expected(2, STEPS));
}

// Links that copy back, and links that the host runs.
static void unqueued_links(void) {
  a[0] = 3;
  for (int step = 0; step < 20; step++) {
#pragma omp target nowait depend(inout : a) map(a) if (step % 5)
    a[0] = 3 * a[0] + step;
  }
#pragma omp taskwait
  CHECK_EQUAL(a[0], expected(3, 20));
}

// A kernel that does not depend on the chain runs beside it.
static void overlap(void) {
  set_brake(0);
  for (int step = 0; step < 3; step++) {
#pragma omp target nowait depend(inout : a)
    brake();
  }
#pragma omp target nowait depend(inout : b)
  __atomic_store_n(&is_released, 1, __ATOMIC_RELAXED);
#pragma omp taskwait
  set_brake(0);
  for (int step = 0; step < 3; step++) {
#pragma omp target nowait depend(inout : a)
    brake();
  }
  usleep(1000);
  set_brake(1);
#pragma omp taskwait
}

static void all_orders(void) {
  one_variable();
  swapped();
  unqueued_links();
}

int main(int argc, char **argv) {
  all_orders();
#pragma omp parallel num_threads(2)
#pragma omp single
  all_orders();
  for (int round = 0; round < 2 && argc == 1; round++, is_rehearsal = 0) overlap();
  return verdict();
}
