// A nowait region has the values that its firstprivate variables had when the host reached it.
// Each copy of an object is destroyed once.
// RUN: %cxx -O2 %s -o %t && %run %t
//
// Without the passes, the runtime keeps the values.
// DEFINE: %{stock} = clang++-%release -fopenmp -fopenmp-targets=%host-triple -I%S/../support
// RUN: %if cpu && llvm-runtime && since-22 %{ %{stock} -L%llvm/lib %s -o %t && %run ferry run %t %}
#include "check.h"

#include <stdint.h>

enum { STEPS = 6, LARGE = 80000 };
static int seen[STEPS];

struct alignas(64) Aligned {
  int values[3];
};

#pragma omp begin declare target
int live_objects; // each device counts its own
#pragma omp end declare target

struct Counted {
  int value;
  explicit Counted(int value) : value(value) { count(1); }
  Counted(const Counted &other) : value(other.value) { count(1); }
  ~Counted() { count(-1); }
  static void count(int change) { __atomic_fetch_add(&live_objects, change, __ATOMIC_RELAXED); }
};

static void small_values(int step, int count) {
  long table[5] = {step}; // of the type that the sizes have
  Aligned aligned = {{0, step}}, &reference = aligned;
  double _Complex wide = step;
#pragma omp target nowait depend(inout : seen) firstprivate(table, reference) map(seen[ : count])
  seen[step] = table[0] + reference.values[1] + __real__ wide + (uintptr_t)&reference % 64;
  table[0] = aligned.values[1] = -1;
}

static void large_array(int step, int count) {
  static int table[LARGE];
  table[0] = 2 * step, table[LARGE - 1] = step;
#pragma omp target nowait depend(inout : seen) firstprivate(table)
  seen[step] = table[0] + table[LARGE - 1];
}

static void closure(int step, int count) {
  int *to = seen;
  auto store = [to, step] { to[step] = 3 * step; };
#pragma omp target nowait depend(inout : seen) firstprivate(store)
  store();
}

static void object(int step, int count) {
  Counted counted(3 * step);
#pragma omp target nowait depend(inout : seen) firstprivate(counted)
  for (int i = 0; i < 20000; i++) __atomic_store_n(&seen[step], counted.value, __ATOMIC_RELAXED);
}

static void check_steps(void (*launch)(int step, int count)) {
  memset(seen, 0, sizeof seen);
#pragma omp target data map(seen)
  {
#pragma omp target nowait depend(inout : seen)
    for (int i = 0; i < 50000; i++) __atomic_fetch_add(seen, 0, __ATOMIC_RELAXED);
    for (int step = 0; step < STEPS; step++) launch(step, STEPS);
#pragma omp taskwait
  }
  for (int step = 0; step < STEPS; step++) CHECK_EQUAL(seen[step], 3 * step);
}

int main() {
  check_steps(small_values);
  check_steps(large_array);
  check_steps(closure);
  check_steps(object);
  CHECK_EQUAL(live_objects, 0);
  return verdict();
}
