// RUN: %cc %instrumented
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

enum { SIDE = 6 };
static const size_t sides[] = {SIDE, SIDE, SIDE}, corner[] = {1, 1, 1};

static void copy_box(void *to, const void *from, size_t width, int to_device, int from_device) {
  const size_t volume[] = {2, 3, width};
  omp_target_memcpy_rect(to, from, sizeof(int), 3, volume, corner, corner, sides, sides, to_device,
                         from_device);
}

static void too_narrow(void) {
  int a[SIDE][SIDE][SIDE] = {0}, device = omp_get_default_device(), got = 0;
#pragma omp target data map(to : a)
  {
    a[2][3][2] = 1, a[2][3][3] = 2;
    copy_box(omp_get_mapped_ptr(a, device), a, 2 + fixed, device, omp_get_initial_device());
#pragma omp target map(from : got)
    {
      got = a[2][3][2];
      // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+1]]: the kernel reads a[2][3][3],
      got += a[2][3][3];
    }
  }
  EXPECT(got, 3);
}

static void stale_source(void) {
  int a[SIDE][SIDE][SIDE] = {0}, b[SIDE][SIDE][SIDE], host = omp_get_initial_device();
#pragma omp target data map(to : a)
  {
#pragma omp target
    a[2][2][2] = a[0][0][0] = 1;
#pragma omp target update from(a[2][2][2 : 1]) if (fixed)
    // CHECK: error[stale-host-read]: {{.*}}: omp_target_memcpy_rect reads a[2][2][2],
    copy_box(b, a, 2, host, host);
  }
  EXPECT(b[2][2][2], 1);
}

static void undefined_source(void) {
  int a[SIDE][SIDE][SIDE] = {0}, device = omp_get_default_device(), host = omp_get_initial_device();
  void *block = omp_target_alloc(sizeof a, device);
  copy_box(block, a, 2 + fixed, device, host);
  copy_box(a, block, 3, host, device);
  EXPECT(a[1][1][2], 0);
  // CHECK: error[uninitialized-read]: {{.*}}.c:[[@LINE+1]]: the host reads
  EXPECT(a[1][1][3], 0);
  omp_target_free(block, device);
}

static void strided_update(void) {
  int a[SIDE][SIDE] = {0};
#pragma omp target data map(to : a)
  {
#pragma omp target
    a[2][1] = a[3][1] = 1;
#pragma omp target update from(a[0 : 3 + 3 * fixed : 2 - fixed][1 : 1])
    EXPECT(a[2][1], 1);
    // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: the host reads a[3][1],
    EXPECT(a[3][1], 1);
  }
}

// CHECK: the check found 4 errors.
CASES(too_narrow, stale_source, undefined_source, strided_update)
