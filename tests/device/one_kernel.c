// With one kernel and one region, the link can fold constants that OpenMPOpt has yet to rewrite.
// RUN: %cc -O3 %s -o %t && %run %t
#include <omp.h>

int main(void) {
  int sum = 0, on_host = 1;
#pragma omp target teams num_teams(1) thread_limit(64) map(sum, on_host)
  {
    int step = 3;
    on_host = omp_is_initial_device();
    sum += 1000;
#pragma omp parallel num_threads(33)
#pragma omp atomic
    sum += step;
  }
  return on_host || sum != 1099;
}
