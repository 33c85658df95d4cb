// What judge-profiler runs with and without `ferry profile`. Each line is a name and microseconds:
// the time of an empty launch, then that of each kernel between two CUDA events.
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 27, ROUNDS = 20, LAUNCHES = 2000 };

static double *a, *b;

static void empty(void) {
#pragma omp target
  {
  }
}

static void scale(void) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < N; i++) a[i] = 3 * b[i];
}

static void iterate(void) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < N / 16; i++) {
    double x = (double)i / N;
    for (int step = 0; step < 2000; step++) x = 3.7 * x * (1 - x);
    a[i] = x;
  }
}

static double best_launch_time(void) {
  double best = 1;
  for (int round = 0; round < ROUNDS; round++) {
    double start = omp_get_wtime();
    for (int i = 0; i < LAUNCHES; i++) empty();
    double each = (omp_get_wtime() - start) / LAUNCHES;
    if (each < best) best = each;
  }
  return best * 1e6;
}

// The events are the program's own, on the default stream of the context that Ferry made current.
static double time_by_events(void (*kernel)(void)) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW), *start, *end;
  if (!driver) abort();
  int (*create)(void **, unsigned) = dlsym(driver, "cuEventCreate");
  int (*record)(void *, void *) = dlsym(driver, "cuEventRecord");
  int (*wait)(void *) = dlsym(driver, "cuEventSynchronize");
  int (*elapsed)(float *, void *, void *) = dlsym(driver, "cuEventElapsedTime");
  if (create(&start, 0) || create(&end, 0)) abort();
  float milliseconds;
  kernel();
  if (record(start, NULL)) abort();
  for (int round = 0; round < ROUNDS; round++) kernel();
  if (record(end, NULL) || wait(end) || elapsed(&milliseconds, start, end)) abort();
  return milliseconds * 1e3 / ROUNDS;
}

int main(void) {
  a = malloc(N * sizeof *a);
  b = malloc(N * sizeof *b);
#pragma omp target enter data map(alloc : a[0 : N], b[0 : N])
  printf("empty %.2f\n", best_launch_time());
  printf("scale %.2f\n", time_by_events(scale));
  printf("iterate %.2f\n", time_by_events(iterate));
}
