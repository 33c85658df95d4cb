// An empty taskloop ends at once, although clang gives the runtime billions of iterations for it.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %if host-threads %{ %cc -O0 -g %s -o %t && %run %t %}
#include "check.h"

#pragma omp begin declare target
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define COUNT(clauses, ...)                                                                        \
  PRAGMA(omp taskloop shared(count) clauses)                                                       \
  __VA_ARGS__ PRAGMA(omp atomic) count++

static int count_iterations(int first, int end) {
  int count = 0, last = 0;
  COUNT(grainsize(1), for (int i = first; i < end; i++));
  COUNT(grainsize(2), for (unsigned i = end; i > (unsigned)first; i--));
  // NOLINTNEXTLINE(bugprone-too-small-loop-variable): the narrow counter is the case
  COUNT(num_tasks(2000000000), for (short i = first; i <= end - 1; i++));
  COUNT(grainsize(1), for (long i = 3L * first; i < 3L * end; i += 3));
  COUNT(grainsize(1) if (0), for (int i = 0; i < end - first; i++));
  COUNT(grainsize(1) collapse(2), for (int k = 0; k < 1; k++) for (int i = first; i < end; i++));
  COUNT(grainsize(1), for (int i = 10; i < 5; i++));
#pragma omp taskloop grainsize(1) reduction(+ : count) lastprivate(last)
  for (int i = first; i < end; i++) count++, last = i + 1;
  return first < end && last != end ? -1 : count;
}
#pragma omp end declare target

int main(void) {
  const int bounds[][2] = {{5, 5}, {9, 2}, {3, 8}};
  for (int k = 0; k < 3; k++) {
    int first = bounds[k][0], end = bounds[k][1], count = -1;
#pragma omp target map(from : count)
    count = count_iterations(first, end);
    CHECK_EQUAL(count, first < end ? 7 * (end - first) : 0);
    CHECK_EQUAL(count_iterations(first, end), count);
  }
  return verdict();
}
