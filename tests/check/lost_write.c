// RUN: %cc %instrumented -O0
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
// RUN: %cc %instrumented -O2
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"
#include "Inputs/unmapped.h"

#include <complex.h>
#include <stdbool.h>

static void flag(void) {
  int found = 0;
  if (fixed) {
#pragma omp target teams distribute parallel for map(tofrom : found)
    for (int i = 0; i < N; i++)
      if (i == 700) found = i;
  } else {
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(8) schedule(static)     \
    dist_schedule(static, 100)
    for (int i = 0; i < N; i++)
      if (i == 700) found = i;
  }
  // CHECK: error[lost-write]: {{.*}}.c:[[@LINE+3]]: the host reads found, of which a kernel has changed only its own copy
  // CHECK-NEXT: with no map clause it is firstprivate in the kernel at {{.*}}.c:[[@LINE-6]]
  // CHECK: fix: give that construct map(tofrom: found)
  EXPECT(found, 700);
}

static void inner_reduction(void) {
  double sum = 0;
  KERNEL(sum, target, PRAGMA(omp teams distribute parallel for reduction(+ : sum))
         for (int i = 0; i < N; i++) sum += 1;)
  // CHECK: error[lost-write]: {{.*}}.c:[[@LINE+1]]: the host reads sum,
  EXPECT(sum, N);
}

#define SET(type, name, value)                                                                     \
  type name = 0;                                                                                   \
  KERNEL(name, target teams distribute parallel for, for (int i = 0; i < 1; i++) name = value;)    \
  EXPECT(name == value, true)

static void sizes(void) {
  // CHECK: error[lost-write]: {{.*}} reads truth,
  SET(bool, truth, true);
  // CHECK: error[lost-write]: {{.*}} reads small,
  SET(short, small, 256);
  // CHECK: error[lost-write]: {{.*}} reads pair,
  SET(float complex, pair, I);
  // CHECK: error[lost-write]: {{.*}} reads precise,
  SET(long double, precise, 2);
  // CHECK: error[lost-write]: {{.*}} reads wide,
  SET(double complex, wide, I);
  // CHECK: error[lost-write]: {{.*}} reads huge,
  SET(__int128, huge, (__int128)1 << 100);
}

static int count;
static void count_up(int *counter) { ++*counter; }
__attribute__((noinline)) static void launch(void) { KERNEL(count, target, count_up(&count);) }

static void global_by_callee(void) {
  launch();
  // CHECK: error[lost-write]: {{.*}}.c:[[@LINE+1]]: the host reads count,
  EXPECT(count, 1);
}

static void deferred(void) {
  int done = 0;
  KERNEL(done, target nowait, done = 1;)
#pragma omp taskwait
  // CHECK: error[lost-write]: {{.*}}.c:[[@LINE+1]]: the host reads done,
  EXPECT(done, 1);
}

static void in_data_region(void) {
  int steps = 0;
#pragma omp target data map(tofrom : steps)
  KERNEL(steps, target, steps++;)
  // CHECK: error[lost-write]: {{.*}}.c:[[@LINE+1]]: the host reads steps,
  EXPECT(steps, 1);
}

static void next_kernel(void) {
  double scale = 1, got = 0;
  KERNEL(scale, target, scale = 3;)
  // CHECK: error[lost-write]: {{.*}}.c:[[@LINE+1]]: the kernel reads scale,
#pragma omp target teams distribute parallel for map(from : got)
  for (int i = 0; i < 1; i++) got = scale;
  EXPECT(got, 3);
}

// The rest are right as they stand.

static void scratch(void) {
  int i, got = 0, t = 0;
  double complex z = 0;
  for (int round = 1; round < 3; round++) {
#pragma omp target map(from : got)
    for (i = 0; i < 3; i++) t = i + round, z = t, got = (int)creal(z);
#pragma omp target map(from : got) nowait
    z = got = t = round;
#pragma omp taskwait
  }
  t = 0;
  for (i = 0; i < 3; i++) t += i;
  CHECK_EQUAL(t + got, 5);
}

static void old_value_is_meant(void) {
  int first = 1, own = 2, inner = 3, same = 4, restored = 5, i = 6, a[2] = {0}, *p = a;
#pragma omp target firstprivate(first) private(own)
  {
    first = own = 0;
    same = 4;
    restored++;
#pragma omp parallel firstprivate(inner) num_threads(1)
    inner++;
    restored--;
#pragma omp parallel for
    for (i = 0; i < 2; i++) a[i] = i;
  }
#pragma omp target map(p[0 : 2])
  *++p = 7;
  CHECK_EQUAL(first + own + inner + same + restored + i + p[1], 28);
}

static void copied_in_a_macro(void) {
  double start = 1, a[4];
  // NOLINTNEXTLINE(bugprone-branch-clone): their directives differ
  KERNEL(
      a, target, PRAGMA(omp teams distribute) for (int i = 0; i < 4; i++) {
        double sum = start;
        a[i] = sum += i;
      })
  CHECK_EQUAL(start + a[3], 5);
}

// sscanf writes unseen, and the same value, where the last call's variable was lost.
__attribute__((noinline)) static void parse_and_spoil(void) {
  int number;
  sscanf("0", "%d", &number);
  CHECK_EQUAL(number, 0);
#pragma omp target
  number++;
}

static void stack_is_used_again(void) {
  for (volatile int i = 0; i < 2; i++) parse_and_spoil();
}

// CHECK: the check found 12 errors
static void copies_by_default(void) {
  int kept = 1;
#pragma omp target defaultmap(firstprivate : scalar)
  kept = 2;
  CHECK_EQUAL(kept, 1);
#pragma omp target teams default(firstprivate)
  kept = 3;
  CHECK_EQUAL(kept, 1);
}

CASES(copies_by_default, flag, inner_reduction, sizes, global_by_callee, deferred, in_data_region,
      next_kernel, scratch, old_value_is_meant, copied_in_a_macro, stack_is_used_again)
