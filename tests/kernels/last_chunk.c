// Only the chunk that ends a combined loop gives the last value, though it finishes first.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 -g %s -o %t.0 && %run %t.0
// RUN: not %cc -DTRIANGLE -c %s -o %t.o 2>&1 | grep "last_chunk.c:[0-9]*: .* wrong value in 'last'"
#include "check.h"

enum { N = 300 };

#pragma omp declare target
static int slowly(int i) {
  volatile int steps = 0;
  while (i < N / 2 && steps < 200) steps += 1;
  return i;
}
#pragma omp end declare target

int main(void) {
  int last = -1;
#pragma omp target teams distribute parallel for lastprivate(last) num_teams(2) thread_limit(8)
  for (int i = 0; i < N; i++) last = slowly(i);
  CHECK_EQUAL(last, N - 1);
#pragma omp target teams distribute parallel for lastprivate(last) dist_schedule(static, 70)
  for (long i = 0; i < N; i++) last = -slowly((int)i);
  CHECK_EQUAL(last, 1 - N);
#ifdef TRIANGLE
#pragma omp target parallel for collapse(2) lastprivate(last)
  for (int i = 0; i < N; i++)
    for (int j = i; j < N; j++) last = i + j;
#endif
  return verdict();
}
