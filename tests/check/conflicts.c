// extends-mapping and not-present end the program, so each mistake has a process of its own.
// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void extended_by_a_thread(void) {
  double *a = ones(N);
  // CHECK: error[extends-mapping]: {{.*}}.c:[[@LINE+5]]: on device 0, 'a[part * 250:250]' {{.*}} reaches beyond 'a[0:N - 1 + fixed]' {{.*}}.c:[[@LINE+2]]
  // CHECK-NEXT: fix: {{.*}}map the larger section first
#pragma omp target data map(tofrom : a[0 : N - 1 + fixed])
#pragma omp parallel for num_threads(4)
  for (int part = 0; part < 4; part++)
#pragma omp target map(tofrom : a[part * 250 : 250])
    a[part * 250] = 2;
  EXPECT(a[750], 2);
  free(a);
}

static void struct_after_its_member(void) {
  Particle p = {'p', 1};
  // CHECK: error[extends-mapping]: {{.*}}.c:[[@LINE+3]]: on device 0, 'p' {{.*}} reaches beyond 'p.speed'
#pragma omp target data map(tofrom : p) if (fixed)
#pragma omp target data map(tofrom : p.speed)
#pragma omp target map(tofrom : p)
  p.mass = 2;
  EXPECT(p.mass, 2);
}

static void mapper_after_growth(void) {
  Vector v = {fixed ? N : N / 2, ones(N)};
#pragma omp target data map(mapper(deep), tofrom : v)
  {
    v.length = N;
    // CHECK: error[extends-mapping]: {{.*}}.c:[[@LINE+1]]: on device 0, 'v.values[0:v.length]' (8000 bytes) reaches beyond
#pragma omp target map(mapper(deep), tofrom : v)
    v.values[0] = 2;
  }
  EXPECT(v.values[0], 2);
  free(v.values);
}

static void absent_for_a_thread(void) {
  double *a = ones(N);
  // CHECK: error[not-present]: {{.*}}.c:[[@LINE+6]]: on device 1, 'a[0:N]' {{.*}} is not mapped
  // CHECK-NEXT: fix: map it on this device first
#pragma omp target data map(to : a[0 : N]) device(0)
#pragma omp target data map(to : a[0 : N]) device(1) if (fixed)
#pragma omp parallel for num_threads(2)
  for (int device = 0; device < 2; device++)
#pragma omp target map(present, alloc : a[0 : N]) device(device)
    a[0] = 2;
  free(a);
}

static void absent_member(void) {
  Vector v = {N, ones(N)};
  // CHECK: error[not-present]: {{.*}}.c:[[@LINE+3]]: on device 0, 'v.values[0:N]' {{.*}} is not mapped
#pragma omp target data map(to : v)
#pragma omp target data map(to : v.values[0 : N]) if (fixed)
#pragma omp target map(present, alloc : v.values[0 : N])
  v.values[0] = 2;
  free(v.values);
}

static void absent_with_a_mapper(void) {
  Vector v = {N, ones(N)};
  // CHECK: error[not-present]: {{.*}}.c:[[@LINE+2]]: on device 0, 'v' {{.*}} is not mapped
#pragma omp target data map(mapper(deep), to : v) if (fixed)
#pragma omp target map(present, mapper(deep), to : v)
  v.values[0] = 2;
  free(v.values);
}

static void update_of_another_part(void) {
  double *a = ones(N);
#pragma omp target data map(to : a[0 : 100])
  {
    // CHECK: error[not-present]: {{.*}}.c:[[@LINE+1]]: on device 0, 'a[100 - 10 * fixed:10]' {{.*}} is not mapped
#pragma omp target update to(present : a[100 - 10 * fixed : 10])
  }
  free(a);
}

static void each_in_a_process(void) {
  void (*const cases[])(void) = {
      extended_by_a_thread, struct_after_its_member, mapper_after_growth,   absent_for_a_thread,
      absent_member,        absent_with_a_mapper,    update_of_another_part};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    int status = 0;
    if (fork() == 0) cases[i](), _exit(verdict());
    wait(&status);
    CHECK_EQUAL(status != 0, !fixed);
  }
}

// CHECK: the check found 7 errors.
CASES(each_in_a_process)
