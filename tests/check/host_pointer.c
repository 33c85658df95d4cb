// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static void threads(void) {
#pragma omp parallel num_threads(4)
  {
    double *a = ones(N);
    // CHECK: error[host-pointer]: {{.*}}.c:[[@LINE+4]]: the kernel writes unmapped host memory through the pointer a
    // CHECK-NEXT: fix: add map(tofrom: a[0:n])
#pragma omp target data map(tofrom : a[0 : N]) if (fixed)
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) a[i] = i;
    EXPECT(a[7], 7);
    free(a);
  }
}

static void structs(void) {
  double on_stack[4] = {1, 2, 3, 4}, got = 0;
  struct {
    int step;
    Vector field;
  } state = {0, {4, on_stack}};
  // CHECK: error[host-pointer]: {{.*}}.c:[[@LINE+4]]: the kernel reads unmapped host memory through the pointer state.field.values
#pragma omp target data map(to : state)
#pragma omp target data map(to : state.field.values[0 : 4]) if (fixed)
#pragma omp target map(from : got)
  got = state.field.values[2];
  EXPECT(got, 3);
}

typedef struct {
  double *old, *next;
} Pair;
#pragma omp declare mapper(Pair p) map(p, p.old[0 : N])

static void mappers(void) {
  Pair pair = {ones(N), ones(N)};
  // CHECK: error[host-pointer]: {{.*}}.c:[[@LINE+4]]: the kernel writes unmapped host memory through a pointer in 'p'
#pragma omp target data map(tofrom : pair)
#pragma omp target data map(tofrom : pair.next[0 : N]) if (fixed)
#pragma omp target
  pair.next[1] = pair.old[1] + 1;
  EXPECT(pair.next[1], 2);
  free(pair.old), free(pair.next);
}

// Updating a pointer gives the device the host's address.
static void partial_updates(void) {
  double *a = ones(N), got = 0;
  Vector v = {N, NULL};
#pragma omp target data map(to : v)
#pragma omp target data map(to : a[0 : N]) if (!fixed)
  {
    v.values = a;
#pragma omp target update to(v.values) if (!fixed)
    // CHECK: error[host-pointer]: {{.*}}.c:[[@LINE+3]]: the kernel reads a[6] through a pointer to the host's copy
#pragma omp target data map(to : v.values[0 : N]) if (fixed)
#pragma omp target map(from : got)
    got = v.values[6];
  }
  EXPECT(got, 1);
  free(a);
}

static void rows_of_a_matrix(void) {
  double *rows[2] = {ones(N), ones(N)}, **matrix = rows, got = 0;
  // CHECK: error[host-pointer]: {{.*}}.c:[[@LINE+5]]: the kernel reads unmapped host memory through the pointer matrix[1]
#pragma omp target data map(to : matrix[0 : 2])
#pragma omp target data map(to : matrix[0][0 : N])
#pragma omp target data map(to : matrix[1][0 : N]) if (fixed)
#pragma omp target map(from : got)
  got = matrix[0][1] + matrix[1][1];
  EXPECT(got, 2);
  free(rows[0]), free(rows[1]);
}

void *llvm_omp_target_lock_mem(void *address, size_t size, int device);
void llvm_omp_target_unlock_mem(void *address, int device);

// A program that asks first is right, whatever the answer. So is one that locks the pages.
static void asks_if_accessible(void) {
  double *a = ones(N);
  if (omp_target_is_accessible(a, sizeof *a, omp_get_default_device())) {
#pragma omp target firstprivate(a)
    a[0] = 2;
  }
  llvm_omp_target_lock_mem(a, N * sizeof *a, 0);
  CHECK(omp_target_is_accessible(a, sizeof *a, 0));
#pragma omp target is_device_ptr(a)
  a[1] = 2;
  llvm_omp_target_unlock_mem(a, 0);
  free(a);
}

// CHECK: the check found 5 errors.
CASES(threads, structs, mappers, partial_updates, rows_of_a_matrix, asks_if_accessible)
