// Deep-copies an array of argv[1] (default 1e5) structs through declare mapper.
// Right: every element updated, host pointers intact, nothing left mapped; exit 0.
// RUN: %cc -O2 %s -o %t && %run env OMP_TARGET_OFFLOAD=mandatory %t
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
typedef struct {
  int n, *data;
} Row;
#pragma omp declare mapper(Row r) map(r, r.data[0 : r.n])
int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 100000, bad = 0, left = 0;
  Row *rows = malloc(n * sizeof *rows);
  int *pool = calloc(8L * n, sizeof *pool);
  for (int i = 0; i < n; i++) rows[i] = (Row){4, pool + 8L * i};
  double start = omp_get_wtime();
#pragma omp target map(tofrom : rows[0 : n])
  for (int i = 0; i < n; i++) rows[i].data[3] = i + 1;
  double took = omp_get_wtime() - start;
  for (int i = 0; i < n; i++) {
    bad += rows[i].data != pool + 8L * i || pool[8L * i + 3] != i + 1;
    left += omp_target_is_present(&rows[i], 0) + omp_target_is_present(pool + 8L * i, 0);
  }
  printf("n %d: bad %d, left %d, %.3f s\n", n, bad, left, took);
  free(rows), free(pool);
  return bad || left;
}
