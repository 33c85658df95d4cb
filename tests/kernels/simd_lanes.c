// A warp's lanes share `simd` loops, and the results are those of one thread.
// RUN: %cc -O2 %s -lm -o %t && %run %t
// RUN: %if sim %{ env LIBOMPTARGET_INFO=16 %run %t 2>&1 | FileCheck %s %}
#include "check.h"

#include <math.h>

enum { ROWS = 9, MOST = 131 };
static int x[ROWS * MOST], y[ROWS * MOST];
static double z[ROWS];

static void reset(void) {
  for (int i = 0; i < ROWS * MOST; i++) x[i] = i * 37 % 101 - 50, y[i] = i;
  for (int r = 0; r < ROWS; r++) z[r] = r;
}

static int sum_of(int row, int width) {
  int sum = 0;
  for (int c = 0; c < width; c++) sum += x[row * width + c];
  return sum;
}

// CHECK: in team_rows {{.*}} of 32 threads
static void team_rows(int *restrict out, int width) {
#pragma omp target teams distribute map(to : x) map(out[ : ROWS * MOST]) map(z)
  for (int r = 0; r < ROWS; r++) {
    int sum = 7, first = out[r * width];
    float most = -1000;
#pragma omp simd reduction(+ : sum) reduction(max : most)
    for (int c = 0; c < width; c++) {
      sum += x[r * width + c];
      most = fmaxf(most, (float)x[r * width + c]);
    }
#pragma omp simd
    for (int c = width - 1; c >= 0; c--) out[r * width + c] += sum;
    z[r] += most + (float)(out[r * width] - first);
  }
  for (int r = 0; r < ROWS; r++) {
    int most = -1000;
    for (int c = 0; c < width; c++) most = most > x[r * width + c] ? most : x[r * width + c];
    CHECK_EQUAL(z[r], r + most + 7 + sum_of(r, width));
    for (int c = 0; c < width; c++)
      CHECK_EQUAL(out[r * width + c], r * width + c + 7 + sum_of(r, width));
  }
}

// CHECK: in thread_rows {{.*}} with 1 teams
static void thread_rows(int width) {
#pragma omp target teams distribute parallel for map(to : x) map(z)
  for (int r = 0; r < ROWS; r++) {
    double sum = 0;
#pragma omp loop reduction(+ : sum)
    for (int c = 0; c < width; c++) sum += x[r * width + c];
    z[r] += sum;
  }
  for (int r = 0; r < ROWS; r++) CHECK_EQUAL(z[r], r + sum_of(r, width));
}

// clang asks for one thread for each of these.
// CHECK-COUNT-3: in own_loop {{.*}} with 1 teams of {{32|128}} threads
static void own_loop(int count) {
  int sum = 0, last = -1;
#pragma omp target teams distribute simd map(y) reduction(+ : sum) lastprivate(last)
  for (int i = 0; i < count; i++) sum += i, last = y[i], y[i] *= 2;
  CHECK_EQUAL(sum, count * (count - 1) / 2);
  CHECK_EQUAL(last, count - 1);
#pragma omp target map(y)
#pragma omp teams distribute simd
  for (int i = 0; i < count; i++) y[i] *= 3;
#pragma omp target simd map(y)
  for (int i = 0; i < count; i++) y[i] *= 5;
  for (int i = 0; i < ROWS * MOST; i++) CHECK_EQUAL(y[i], i < count ? 30 * i : i);
}

// Each lane would fill only a part of its own array.
// CHECK: in through_the_stack {{.*}} of 128 threads
static void through_the_stack(int width) {
#pragma omp target teams distribute map(to : x) map(z)
  for (int r = 0; r < ROWS; r++) {
    int row[MOST];
#pragma omp simd
    for (int c = 0; c < width; c++) row[c] = x[r * width + c] * 3;
    z[r] = row[width / 2];
  }
  for (int r = 0; r < ROWS; r++) CHECK_EQUAL(z[r], 3 * x[r * width + width / 2]);
}

// CHECK: in with_safe_length {{.*}} of 1 threads
static void with_safe_length(int count) {
#pragma omp target simd safelen(4) map(y)
  for (int i = 4; i < count; i++) y[i] = y[i - 4];
  for (int i = 0; i < count; i++) CHECK_EQUAL(y[i], i % 4);
}

// CHECK: in counts_rows {{.*}} of 128 threads
static void counts_rows(int width) {
  int rows = 0;
#pragma omp target teams distribute map(y, rows)
  for (int r = 0; r < ROWS; r++) {
#pragma omp simd
    for (int c = 0; c < width; c++) y[r * width + c] = r;
#pragma omp atomic
    rows++;
  }
  CHECK_EQUAL(rows, ROWS);
}

// An iteration may count on what an earlier one does higher up in the body.
// CHECK: in shifts {{.*}} of 128 threads
static void shifts(int count) {
#pragma omp target teams distribute map(x, y)
  for (int r = 0; r < 1; r++) {
#pragma omp simd
    for (int i = 3; i < count; i++) {
      y[i] = -i;
      x[i] = y[i - 3];
    }
  }
  for (int i = 6; i < count; i++) CHECK_EQUAL(x[i], 3 - i);
}

// CHECK: in copies {{.*}} of 32 threads
// CHECK: in copies {{.*}} of 1 threads
static void copies(int *to, const int *from, int count) {
#pragma omp target data map(x, y)
#pragma omp target simd
  for (int i = 0; i < count; i++) to[i] = from[i];
  for (int i = 0; i < count; i++) CHECK_EQUAL(to[i], i + 2);
}

// Only long rows get a warp each.
// CHECK: in thread_rows {{.*}} with 3 teams of 128 threads
int main(void) {
  static const int widths[] = {1, 31, 32, 33, 64, MOST};
  for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
    reset(), team_rows(y, widths[i]);
    reset(), thread_rows(widths[i]);
    reset(), own_loop(ROWS * widths[i]);
    reset(), through_the_stack(widths[i]);
    reset(), with_safe_length(ROWS * widths[i]);
    reset(), counts_rows(widths[i]);
    reset(), shifts(ROWS * widths[i]);
    reset(), copies(x, y + 2, widths[i]);
    reset(), copies(y, y + 2, widths[i]);
  }
  return verdict();
}
