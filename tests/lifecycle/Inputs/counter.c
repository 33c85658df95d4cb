// A library with a kernel and a device global of its own. NAME(step) adds to the counter and
// returns it, or -1 if the host ran the region. It also offloads as it is loaded and unloaded.
#include <omp.h>
#include <stdlib.h>

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define COUNTER JOIN(NAME, _counter)

#pragma omp declare target
int COUNTER;
#pragma omp end declare target

int NAME(int step) {
  int value = -1;
#pragma omp target map(tofrom : value)
  if (!omp_is_initial_device()) value = COUNTER += step;
  return value;
}

__attribute__((weak)) void note_arrival(void);

__attribute__((constructor)) static void arrive(void) {
  if (note_arrival) note_arrival();
  NAME(100);
}

__attribute__((destructor)) static void leave(void) {
  if (NAME(0) < 100) abort();
}
