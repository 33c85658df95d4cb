// Races between nowait regions.
// RUN: %cc %instrumented -O1
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

static int a[N], b[N], c[N], other;

static void missing_dependence(void) {
#pragma omp target data map(from : a, b)
  {
#pragma omp target teams distribute parallel for nowait depend(out : a)
    for (int i = 0; i < N; i++) a[i] = i;
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+5]]: a kernel reads a[0], which an unfinished nowait region writes
    // CHECK-NEXT: written by a kernel at {{.*}}.c:[[@LINE-2]]
    // CHECK-NEXT: in the nowait region at {{.*}}.c:[[@LINE-4]]
    // CHECK: fix: give both constructs depend(inout: a)
#pragma omp target teams distribute parallel for nowait depend(in : *(fixed ? a : &other))
    for (int i = 0; i < N; i++) b[i] = a[i];
#pragma omp taskwait
  }
  EXPECT(b[7], 7);
}

static void two_readers_and_a_writer(void) {
#pragma omp target data map(to : a) map(from : b, c)
  {
#pragma omp target nowait depend(in : a)
    for (int i = 0; i < N; i++) b[i] = a[i];
#pragma omp target nowait depend(in : a)
    for (int i = 0; i < N; i++) c[i] = a[i];
    if (fixed) {
#pragma omp taskwait depend(out : a)
    }
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: a kernel writes a[3], which an unfinished nowait region reads
#pragma omp target
    a[3] = 5;
#pragma omp taskwait
  }
}

// Each region has a mapping of its own here, but on a GPU the two may share one.
static void no_enclosing_mapping(void) {
#pragma omp target nowait
  for (int i = 0; i < N / 2; i++) c[i] = 1;
  // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: a kernel writes c[499], which an unfinished nowait region writes
#pragma omp target nowait
  for (int i = N / 2 - !fixed; i < N; i++) c[i] = 2;
#pragma omp taskwait
  EXPECT(c[0] + c[N - 1], 3);
}

static void early_update(void) {
#pragma omp target data map(to : b)
  {
#pragma omp target nowait depend(out : b)
    b[7] = 77;
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+1]]: a copy reads b[7], which an unfinished nowait region writes
#pragma omp target update from(b) nowait depend(in : *(fixed ? b : &other))
#pragma omp taskwait
  }
  EXPECT(b[7], 77);
}

// It is longer than the checker remembers, and some of its links are tasks of the host.
static void long_chain(void) {
  int count = 0;
#pragma omp target data map(count)
  {
    for (int i = 0; i < 300; i++) {
#pragma omp target nowait depend(in : a) depend(out : b) map(count)
      count++;
#pragma omp task depend(in : b) depend(out : c)
      sink = 0;
#pragma omp task depend(in : c) depend(out : a)
      sink = 0;
    }
#pragma omp taskwait
  }
  EXPECT(count, 300);
}

CASES(missing_dependence, two_readers_and_a_writer, no_enclosing_mapping, early_update, long_chain)
