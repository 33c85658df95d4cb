// Strided target update: 1-D array, 2-D array, pointer with offset, then 1e6 elements.
// Right: exactly the selected elements reach the device; exit 0.
// RUN: %cc -O2 %s -o %t && %run env OMP_TARGET_OFFLOAD=mandatory %t
#include <omp.h>
#include <stdio.h>
#include <string.h>
enum { BIG = 2000000 };
static int buf[BIG], seen[BIG], grid[8][8];
static void prepare(int *a, int n) {
  memset(a, 0, n * sizeof *a);
#pragma omp target enter data map(to : a[0 : n])
  for (int i = 0; i < n; i++) a[i] = 1;
}
static void collect(int *a, int n) {
#pragma omp target exit data map(from : a[0 : n])
  memcpy(seen, a, n * sizeof *a);
}
#define CHECK(name, a, n, selected)                                                                \
  do {                                                                                             \
    int bad = 0;                                                                                   \
    collect(a, n);                                                                                 \
    for (int i = 0; i < n; i++) bad += seen[i] != (selected);                                      \
    printf("%s: %d wrong\n", name, bad);                                                           \
    failed |= bad != 0;                                                                            \
  } while (0)
int main(int argc, char **argv) {
  int failed = 0, *p = buf, count = 3 + argc;
  prepare(buf, 64);
#pragma omp target update to(buf[0 : 4 : 2])
  CHECK("buf[0:4:2]", buf, 64, i < 8 && i % 2 == 0);
  prepare(buf, 64);
#pragma omp target update to(buf[1 : 4 : 3])
  CHECK("buf[1:4:3]", buf, 64, i < 12 && i % 3 == 1);
  prepare(p, 64);
#pragma omp target update to(p[5 : 4 : 3])
  CHECK("p[5:4:3]", p, 64, i >= 5 && i < 15 && i % 3 == 2);
  prepare(p, 64);
#pragma omp target update to(p[0 : count : 2])
  CHECK("p[0:count:2]", p, 64, i < 2 * count && i % 2 == 0);
  prepare(*grid, 64);
#pragma omp target update to(grid[2 : 3][1 : 4])
  CHECK("grid[2:3][1:4]", *grid, 64, i / 8 >= 2 && i / 8 < 5 && i % 8 >= 1 && i % 8 < 5);
  prepare(buf, BIG);
  double start = omp_get_wtime();
#pragma omp target update to(buf[0 : 1000000 : 2])
  printf("1e6 elements: %.3f s\n", omp_get_wtime() - start);
  CHECK("buf[0:1e6:2]", buf, BIG, i % 2 == 0);
  return failed;
}
