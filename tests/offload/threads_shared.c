// 16 threads map a shared table, overlapping slices of a held array, and private data.
// Right: every kernel sees the right values and nothing stays mapped; exit 0.
// RUN: %cc -O2 %s -o %t && %run env OMP_TARGET_OFFLOAD=mandatory %t
#include <omp.h>
#include <stdio.h>
enum { N = 4096, THREADS = 16, STEPS = 5000 };
static int table[N], held[N];
int main(void) {
  int bad = 0;
  for (int i = 0; i < N; i++) table[i] = held[i] = i;
#pragma omp target enter data map(to : held)
#pragma omp parallel num_threads(THREADS) reduction(+ : bad)
  for (int step = 0; step < STEPS; step++) {
    int lo = omp_get_thread_num() * 64, k = lo + step % 512, got = -1;
#pragma omp target enter data map(to : held[lo : 512])
#pragma omp target map(to : table, held[lo : 512]) map(from : got)
    got = table[k] + held[k];
#pragma omp target exit data map(release : held[lo : 512])
    bad += got != 2 * k;
  }
#pragma omp target exit data map(release : held)
  int left = omp_target_is_present(table, 0) + omp_target_is_present(held, 0);
  printf("bad %d, left %d\n", bad, left);
  return bad || left;
}
