// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void never_copied_back(void) {
  double *a = ones(N);
  // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+10]]: the host reads a[7], whose update by device 0 was never copied back
  // CHECK-NEXT: mapped by map(to: a[0:N]) at {{.*}}.c:[[@LINE+3]]
  // CHECK-NEXT: written by the kernel at {{.*}}.c:[[@LINE+4]]
  // CHECK: fix: use map(from: a[0:N]) where the mapping ends
#pragma omp target data map(to : a[0 : N])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) a[i] = i;
#pragma omp target update from(a[0 : N]) if (fixed)
  }
  EXPECT(a[7], 7);
  free(a);
}

static void threads(void) {
  double *a = ones(N), sum = 0;
#pragma omp target data map(tofrom : a[0 : N])
  {
#pragma omp parallel for num_threads(4)
    for (int part = 0; part < 4; part++) {
#pragma omp target
      for (int i = part * N / 4; i < (part + 1) * N / 4; i++) a[i] = 2;
#pragma omp target update from(a[part * N / 4 : N / 4]) if (fixed || part != 2)
    }
    // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+3]]: the host reads a[500], which only device 0 has updated
    // CHECK: fix: put `#pragma omp target update from(a[0:N])` before the read
#pragma omp parallel for num_threads(4) reduction(+ : sum)
    for (int i = 0; i < N; i++) sum += a[i];
  }
  EXPECT(sum, 2 * N);
  free(a);
}

static void structs(void) {
  Particle cloud[4] = {{0}};
#pragma omp target data map(tofrom : cloud)
  {
#pragma omp target
    cloud[2].speed[1] = 3;
    EXPECT(cloud[2].mass + cloud[2].speed[0] + cloud[2].speed[2], 0);
#pragma omp target update from(cloud[2].speed) if (fixed)
    // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: the host reads cloud[2].speed[1],
    EXPECT(cloud[2].speed[1], 3);
  }
}

static void mappers(void) {
  Vector v = {N, ones(N)};
#pragma omp target data map(mapper(deep), tofrom : v)
  {
#pragma omp target
    v.values[5] = 5;
#pragma omp target update from(mapper(deep) : v) if (fixed)
    // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: the host reads v.values[5],
    EXPECT(v.values[5], 5);
  }
  free(v.values);
}

static void partial_updates(void) {
  char text[64] = "";
#pragma omp target data map(tofrom : text)
  {
#pragma omp target
    memset(text, 'x', sizeof text);
#pragma omp target update from(text[3 : 10 + fixed])
    EXPECT(text[3] + text[12], 2 * 'x');
    // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: the host reads text[13],
    EXPECT(text[13], 'x');
  }
}

int counter;
#pragma omp declare target(counter)

static void global_variable(void) {
#pragma omp target
  counter++;
#pragma omp target update from(counter) if (fixed)
  // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: the host reads counter,
  EXPECT(counter, 1);
}

static void written_to_a_file(void) {
  double *a = ones(N);
  FILE *file = tmpfile();
#pragma omp target data map(tofrom : a[0 : N])
  {
#pragma omp target
    a[9] = 9;
#pragma omp target update from(a[9]) if (fixed)
    // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: the host reads a[9],
    EXPECT(fwrite(a, sizeof *a, N, file), N);
  }
  fclose(file);
  free(a);
}

// CHECK: stale-host-read at {{.*}} occurred 250 times.
// CHECK: the check found 7 errors.
CASES(never_copied_back, threads, structs, mappers, partial_updates, global_variable,
      written_to_a_file)
