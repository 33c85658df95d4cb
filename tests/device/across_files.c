// Kernels and the orphaned constructs that they reach share one runtime, whatever file each is in.
// RUN: rm -rf %t && mkdir %t
// RUN: %cc -O2 -DLIBRARY -c %s -o %t/library.o && ar rcs %t/liborphans.a %t/library.o
// RUN: %cc -O2 %s -L%t -lorphans -o %t/across_files && %run %t/across_files
// RUN: %cc -O2 -fno-offload-lto -DLIBRARY -c %s -o %t/apart.o
// RUN: %cc -O2 -fno-offload-lto %s %t/apart.o -o %t/across_files.n && %run %t/across_files.n
#pragma omp declare target
void add_up(long *sum, int n);
long add_up_in_parallel(int threads, int n);
void set_to_seven(int *number);
extern int on_device;
#pragma omp end declare target

#ifdef LIBRARY
int on_device = 1;

void set_to_seven(int *number) { *number = 7; }

void add_up(long *sum, int n) {
  int offset = 0;
#pragma omp single copyprivate(offset)
  offset = 1;
#pragma omp for schedule(dynamic, 2)
  for (int i = 0; i < n; i++) {
#pragma omp task
#pragma omp critical
    *sum += i + offset;
  }
}

long add_up_in_parallel(int threads, int n) {
  long sum = 0;
#pragma omp parallel num_threads(threads)
  add_up(&sum, n);
  return sum;
}
#else
#include "check.h"

int main(void) {
#pragma omp target
  set_to_seven(&on_device);
#pragma omp target update from(on_device)
  CHECK_EQUAL(on_device, 7);

  const int sizes[] = {1, 31, 33, 45};
  for (int k = 0; k < 4; k++) {
    long sum = 0, threads = sizes[k];
#pragma omp target parallel num_threads(threads) map(sum)
    add_up(&sum, 100);
#pragma omp target teams num_teams(2) reduction(+ : sum)
    sum += add_up_in_parallel((int)threads, 100);
    CHECK_EQUAL(sum, 3 * 5050);
  }
  return verdict();
}
#endif
