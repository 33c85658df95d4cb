// 16 threads map and unmap one read-only struct together with the array it points to.
// Right: each kernel sees an attached (device) pointer and right data; exit 0.
// RUN: %cc -O2 %s -o %t && %run env OMP_TARGET_OFFLOAD=mandatory %t
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
enum { N = 1024, STEPS = 5000 };
struct vec {
  int n, *data;
};
static int store[N];
int main(void) {
  struct vec v = {N, store};
  uintptr_t host = (uintptr_t)store;
  int bad = 0, unattached = 0;
  for (int i = 0; i < N; i++) store[i] = i;
#pragma omp parallel num_threads(16) reduction(+ : bad, unattached)
  for (int step = 0; step < STEPS; step++) {
    int k = step % N, got = -1, is_host = 0;
#pragma omp target map(to : v, v.data[0 : N]) map(from : got, is_host)
    {
      is_host = (uintptr_t)v.data == host;
      got = v.data[k];
    }
    bad += got != k;
    unattached += is_host;
  }
  int left = omp_target_is_present(&v, 0) + omp_target_is_present(store, 0);
  printf("bad %d, unattached %d, left %d\n", bad, unattached, left);
  return bad || unattached || left;
}
