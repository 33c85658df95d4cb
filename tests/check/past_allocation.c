// A copy would leave the storage, so each run ends at its finding.
// RUN: %cc %instrumented -O0 && %cc --check -O2 %s -o %t.fast
// RUN: echo heap huge before update global local automatic | xargs -n1 not %check %t 2>&1 | %findings
// RUN: echo heap huge before update global local automatic | xargs -n1 not %check %t.fast 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
// RUN: %check %t.fast fixed 2>&1 | count 0
// RUN: not %check %t uncopied 2>&1 | %findings --check-prefix=UNCOPIED
#include "Inputs/twins.h"

#include <setjmp.h>

static const char *chosen;
static double table[16], neighbour[16];

static int is_wrong(const char *name) { return strcmp(chosen, name) == 0; }

__attribute__((noinline)) static void fill(double *a, int first, int count) {
#pragma omp target map(from : a[first : count])
  a[0] = 1;
  CHECK_EQUAL(a[0], 1);
}

static jmp_buf way_out;

__attribute__((noinline)) static void leave_unseen(void) {
  double small[2];
  fill(small, 0, 2);
  longjmp(way_out, 1);
}

__attribute__((noinline)) static void in_its_place(void) {
  struct {
    double values[64];
  } larger;
  for (int first = 0; first < 64; first++) fill(larger.values + first, 0, 64 - first);
}

int main(int argc, char **argv) {
  chosen = argv[1];
  double *a = ones(N), local[8], automatic[argc + 2];
  // CHECK: error[out-of-bounds]: {{.*}}.c:[[#MAP:]]: map(from: a[first:count]) is longer than its allocation: it has 8008 bytes, of which only 8000 fit
  // CHECK-NEXT: fix: correct the section
  fill(a, 0, N + is_wrong("heap"));
  // CHECK: error[out-of-bounds]: {{.*}}.c:[[#MAP]]: {{.*}} it has 8000000000 bytes, of which only 8000 fit
  fill(a, 0, is_wrong("huge") ? N * N * N : N);
  // CHECK: error[out-of-bounds]: {{.*}}.c:[[#MAP]]: map(from: a[first:count]) starts outside its allocation
  fill(a, -is_wrong("before"), N);
  int length = N + is_wrong("update");
#pragma omp target data map(to : a[0 : N])
  {
    // CHECK: error[out-of-bounds]: {{.*}}.c:[[@LINE+1]]: from(a[0:length]) is longer than its allocation
#pragma omp target update from(a[0 : length])
  }
  // CHECK: error[out-of-bounds]: {{.*}} is longer than its global variable: it has 136 bytes, of which only 128 fit
  fill(table, 0, 16 + is_wrong("global"));
  fill(neighbour, 0, 16);
  // CHECK: error[out-of-bounds]: {{.*}} is longer than its local array: it has 56 bytes, of which only 48 fit
  fill(local + 2, 0, 6 + is_wrong("local"));
  // CHECK: error[out-of-bounds]: {{.*}} is longer than its local array: it has 40 bytes, of which only 32 fit
  fill(automatic, 0, 4 + is_wrong("automatic"));

  length = N + is_wrong("uncopied");
  // UNCOPIED: error[out-of-bounds]: {{.*}}.c:[[@LINE+1]]: map(alloc: a[0:length]) is longer
#pragma omp target data map(alloc : a[0 : length])
  // UNCOPIED: goes on
  if (is_wrong("uncopied")) fputs("goes on\n", stderr);

  double *grown = realloc(a, 2 * N * sizeof *a);
  fill(grown, 0, 2 * N);
  free(grown);
  if (!setjmp(way_out)) leave_unseen();
  in_its_place();
  return verdict();
}
