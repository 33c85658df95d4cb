// Orphaned constructs, which need the same runtime state as the kernel in another file.
#include <omp.h>

#pragma omp begin declare target
int neighbour(int *slots) {
  int thread = omp_get_thread_num();
  slots[thread] = thread;
#pragma omp barrier
  return slots[(thread + 1) % omp_get_num_threads()];
}
#pragma omp end declare target
