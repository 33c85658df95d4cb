// Which variant each launch gets. variants.c checks their results.
// REQUIRES: sim
// RUN: %cc -O2 %s -o %t && env LIBOMPTARGET_INFO=16 %run %t 2>&1 | grep launching | FileCheck %s
#include <omp.h>

static int a[30000], b[10000];

static void add(int *out, const int *in, int n, int teams) {
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(100)
  for (int i = 0; i < n; i++) {
    out[2 * i] = i;
    out[2 * i + 1] = in[i];
  }
}

static void divide(int by) {
#pragma omp target teams distribute
  for (int row = 0; row < 2; row++)
#pragma omp parallel for
    for (int i = 0; i < 9; i++) a[row * 9 + i] = i / by;
}

static int twice(int number) { return 2 * number; }

int main(void) {
#pragma omp target enter data map(to : a, b)
  // CHECK: with 3 teams of 100 threads {{.*}} as variant 2
  add(a, b, 201, 50);
  // CHECK-NEXT: with 25 teams of 100 threads {{.*}} as variant 4
  add(a, b, 10000, 100);

  // Two pointers into one mapping, one that is not aligned, and one that is in no mapping.
  // CHECK-NEXT: with 25 teams of 100 threads {{.*}} as variant 3
  add(a, a + 20000, 10000, 100);
  // CHECK-NEXT: as variant 1
  add(a + 1, b, 201, 50);
  // CHECK-NEXT: as variant 1
  add(a, omp_target_alloc(sizeof b, omp_get_default_device()), 201, 50);
  // CHECK-NEXT: with 2 teams of 100 threads {{.*}} shared){{$}}
  add(a, b, 201, 2);

  // CHECK-NEXT: with 100 teams of 100 threads {{.*}} as variant 1
  // CHECK-NEXT: with 150 teams of 100 threads {{.*}} as variant 2
  for (int n = 10000; n <= 30000; n += 20000) {
#pragma omp target teams distribute parallel for thread_limit(100)
    for (int i = 0; i < n; i++)
      while (a[i] > i) a[i] /= 3;
  }

  // CHECK-NEXT: with 25 teams of 100 threads {{.*}} as variant
  int bounds[] = {10000};
#pragma omp target teams distribute parallel for thread_limit(100)
  for (int i = 0; i < *bounds; i++) a[i] = i;

  // clang by itself would give each iteration a team, for the sake of the call.
  // CHECK-NEXT: with 2 teams of 128 threads {{.*}} as variant 1
#pragma omp target teams loop
  for (int i = 0; i < 200; i++) a[i] = twice(i);

  // CHECK-NEXT: as variant 1
  divide(3);
  // CHECK-NEXT: shared){{$}}
  divide(-3);
}
