// Steps on the device, with a boundary that the host keeps.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  enum { N = 64 };
  double *now = calloc(N, sizeof *now), *next = calloc(N, sizeof *next), total = 0;
  for (int i = 0; i < N; i++) now[i] = i % 5 + 1;
#pragma omp target data map(tofrom : now[0 : N]) map(alloc : next[0 : N])
  for (int step = 1; step <= 3; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 1; i < N - 1; i++) next[i] = (now[i - 1] + now[i] + now[i + 1]) / 3;
#pragma omp target teams distribute parallel for
    for (int i = 1; i < N - 1; i++) now[i] = next[i];
#pragma omp target update from(now[1 : 2])
    now[0] = now[1] + now[2] + step;
#pragma omp target update to(now[0 : 1])
  }
  for (int i = 0; i < N; i++) total += now[i] * i;
  printf("%.9f\n", total);
  free(now), free(next);
  return 0;
}
