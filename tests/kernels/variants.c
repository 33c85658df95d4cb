// Launches on each side of the terms of a kernel's variants: see wire/variants.h.
// RUN: %cc -O2 -Werror %if nvidia %{ -DON_GPU %} %s -o %t && %run %t
// UNSUPPORTED: cpu || sim64
#include "check.h"

#include <limits.h>
#include <stdint.h>

// Enough to fill a device, which a block that stands for several teams needs.
#ifdef ON_GPU
enum { LONG = 600000 };
#else
enum { LONG = 10000 };
#endif

static int a[LONG + 8], b[LONG + 8], c[LONG + 8];
#define MAP_ALL map(a, b, c)

static void reset(void) {
  for (int i = 0; i < LONG + 8; i++) a[i] = i, b[i] = 3 * i, c[i] = -1;
}

static void cover(int n, int teams, int threads) {
  reset();
#pragma omp target teams distribute parallel for simd num_teams(teams) num_threads(threads) MAP_ALL
  for (int i = 0; i < n; i++) c[i] += i % 3 ? a[i] + 1 : i > 4 ? b[i - 4] : 7;
  for (int i = 0; i < LONG + 8; i++)
    CHECK_EQUAL(c[i], i >= n ? -1 : i % 3 ? i : i > 4 ? 3 * i - 13 : 6);
}

// Its inner loop keeps it from being interleaved.
static void take_turns(int n, int rounds) {
  unsigned char *cells = calloc(n + 1, 1);
#pragma omp target teams loop thread_limit(40) map(cells[ : n + 1])
  for (int i = 0; i < n; i++)
    for (int round = 0; round < rounds; round++) cells[i] = cells[i] * 3 + i;
  for (int i = 0; i <= n; i++) CHECK_EQUAL(cells[i], i < n ? 4 * i % 256 : 0);
  free(cells);
}

typedef struct {
  int rows, columns, *cells;
} Grid;

// The host guesses the count from its own copy of the bounds, which the device's may differ from.
static void load_bounds(int hosts_rows, int rows, int columns) {
  reset();
  Grid grid = {rows, columns, c};
#pragma omp target data map(to : grid) map(grid.cells[ : LONG + 8])
  {
    grid.rows = hosts_rows;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < grid.rows * grid.columns; i++) grid.cells[i] += i + grid.columns;
#pragma omp target teams loop collapse(2)
    for (int i = 0; i < grid.rows; i++)
      for (int j = 0; j < grid.columns; j++) grid.cells[i * grid.columns + j] += i - j;
  }
  for (int i = 0; i < LONG + 8; i++)
    CHECK_EQUAL(c[i], i < rows * columns ? i + columns + i / columns - i % columns - 1 : -1);
}

static void see_grid(int n, int teams) {
  int last = 0, visits[64] = {0};
  reset();
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(32) MAP_ALL         \
lastprivate(last)
  for (int i = 0; i < n; i++) c[last = i] = omp_get_num_teams();
  CHECK(last == n - 1 && c[0] == teams && c[n - 1] == teams && c[n] == -1);
#pragma omp target teams num_teams(teams) thread_limit(32) MAP_ALL map(visits)
  {
    visits[omp_get_team_num()]++;
#pragma omp distribute parallel for
    for (int i = 0; i < n; i++) c[i] = i;
  }
  CHECK(visits[teams - 1] == 1 && visits[teams] == 0 && c[n - 1] == n - 1);
}

// One thread runs the iterations in order, so they may depend on each other.
static void run_in_order(int n, int one) {
  reset();
#pragma omp target teams distribute parallel for num_teams(one) thread_limit(one) MAP_ALL
  for (int i = 0; i < n; i++) a[i + 1] = a[i] + 2;
  CHECK_EQUAL(a[n], 2 * n);
}

static void collapse(int rows, long columns, int layers) {
  reset();
#pragma omp target teams loop collapse(3) MAP_ALL
  for (int i = 0; i < rows; i++)
    for (long j = -2; j < columns - 2; j++)
      for (int k = layers; k > 0; k--) c[(i * columns + j + 2) * layers + k - 1] += i + 5 * j + k;
#pragma omp target teams distribute num_teams(2) MAP_ALL
  for (int i = 0; i < rows; i++)
#pragma omp parallel for collapse(2)
    for (long j = 0; j < columns; j++)
      for (int k = 0; k < layers; k++) c[(i * columns + j) * layers + k] -= i + 5 * j + k;
  for (int i = 0; i < LONG; i++) CHECK_EQUAL(c[i], i < rows * columns * layers ? -10 : -1);
}

enum { DIVIDENDS = 64 };

// Near the ends of each type's range, and near multiples of the divisor.
static uint64_t dividend(unsigned place, uint64_t divisor, uint64_t most) {
  uint64_t marks[] = {0, divisor, most, most / (divisor | !divisor) * divisor, most / 2, most / 3};
  uint64_t near = marks[place / 8 % 6] + place % 4 - 2;
  return place & 4 ? -near : near;
}

#define DIVIDE(Type, most)                                                                         \
  static void divide_##Type(Type by) {                                                             \
    Type in[DIVIDENDS], out[DIVIDENDS][4];                                                         \
    for (int i = 0; i < DIVIDENDS; i++) in[i] = (Type)dividend(i, by, most);                       \
    _Pragma("omp target teams distribute parallel for") for (int i = 0; i < DIVIDENDS; i++) {      \
      Type small = in[i] & INT_MAX;                                                                \
      if (by) out[i][0] = in[i] / by, out[i][1] = in[i] % by;                                      \
      if (by > 0 && by <= INT_MAX) out[i][2] = small / (by + 0L), out[i][3] = small % (by + 0L);   \
    }                                                                                              \
    for (int i = 0; by && i < DIVIDENDS; i++) {                                                    \
      Type small = in[i] & INT_MAX;                                                                \
      CHECK(out[i][0] == in[i] / by && out[i][1] == in[i] % by);                                   \
      CHECK(by < 0 || by > INT_MAX || (out[i][2] == small / by && out[i][3] == small % by));       \
    }                                                                                              \
  }
DIVIDE(int32_t, INT32_MAX)
DIVIDE(uint32_t, UINT32_MAX)
DIVIDE(int64_t, INT64_MAX)
DIVIDE(uint64_t, UINT64_MAX)

static void divide(void) {
  for (int power = 0; power < 64; power += power % 30 < 3 ? 1 : 9) {
    for (int offset = -1; offset < 6; offset++) {
      uint64_t by = ((uint64_t)1 << power) + offset;
      if ((int32_t)by != -1) divide_int32_t((int32_t)by);
      divide_uint32_t((uint32_t)by);
      divide_int64_t((int64_t)by);
      divide_uint64_t(by);
    }
  }
  divide_int32_t(-7);
  divide_int64_t(-7);
}

static void store_then_load(int *first, int *second, const int *source, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    first[i] = 5;
    for (int j = 0; j < n % 4; j++) second[i] += source[i];
  }
}

static void store_by_address(int *first, const int *source, int n) {
#pragma omp target teams distribute parallel for is_device_ptr(first)
  for (int i = 0; i < n; i++) {
    int before = source[i];
    first[i] = 1;
    first[i] += before + source[i];
  }
}

int table[8];
#pragma omp declare target(table)

typedef struct {
  int *cells;
} Holder;

static void store_out_of_sight(const Holder *holder, int *out, const int *source, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    out[i] = source[i];
    *(holder ? &holder->cells[i] : &table[i]) += 10;
    out[i] += source[i];
  }
}

static void store_by_name(int *out, const int *source) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 8; i++) {
    out[i] = source[i];
    table[i] += 10;
    out[i] += source[i];
  }
}

static void pass_across_barrier(int *first, int *out, const int *source) {
#pragma omp target parallel num_threads(32)
  {
    int next = (omp_get_thread_num() + 1) % 32;
    out[next] = first[next];
    out[next] += source[next];
#pragma omp barrier
    first[omp_get_thread_num()] += 100;
#pragma omp barrier
    out[next] += first[next] + source[next];
  }
}

#define WITH_DATA(...)                                                                             \
  reset();                                                                                         \
  _Pragma("omp target data map(a, b, c)") { __VA_ARGS__; }

static void overlap(void) {
  WITH_DATA(store_then_load(a, c, b, 103)) CHECK_EQUAL(c[100], 899);
  WITH_DATA(store_then_load(b, c, b, 103)) CHECK_EQUAL(c[100], 14);
  WITH_DATA(store_then_load(a, b + 1, b + 1, 103)) CHECK_EQUAL(b[100], 2400);
  WITH_DATA(store_then_load(a, NULL, NULL, 104)) CHECK_EQUAL(a[100], 5);
  WITH_DATA(store_by_address(omp_get_mapped_ptr(b, omp_get_default_device()), b, 99))
  CHECK_EQUAL(b[7], 23);
  Holder holder = {b};
  WITH_DATA(_Pragma("omp target data map(to : holder, holder.cells[:8])")
                store_out_of_sight(&holder, c, b, 8))
  CHECK_EQUAL(c[7], 52);
  WITH_DATA(store_by_name(c, table)) CHECK_EQUAL(c[7], 10);
  WITH_DATA(store_by_name(c, b)) CHECK_EQUAL(c[7], 42);
  WITH_DATA(pass_across_barrier(a, c, b)) CHECK_EQUAL(c[7], 156);
  WITH_DATA(pass_across_barrier(a, c, a)) CHECK_EQUAL(c[7], 228);
}

static void swap_pairs(int *out, const int *in, long n) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < n; i++) {
    int w = in[4 * i], x = in[4 * i + 1], y = in[4 * i + 2], z = in[4 * i + 3];
    out[4 * i] = x, out[4 * i + 1] = w, out[4 * i + 2] = z, out[4 * i + 3] = y;
  }
}

int main(int argc, char **argv) {
  const int counts[] = {-1, 0, 1, 64, 65, LONG - 511, LONG};
  for (int i = 0; i < 7; i++) {
    cover(counts[i], LONG / 64 + 1, 64);
    cover(counts[i], 2, 32);
    cover(counts[i], LONG, 33);
  }
  for (int length = 1; length < 20; length *= 4) take_turns(length * LONG + 1, argc + 1);
  const int rows[] = {0, 3, LONG / 101, LONG / 100};
  for (int i = 0; i < 16; i++) load_bounds(rows[i / 4], rows[i % 4], 100);
  see_grid(100, 4);
  see_grid(100, 9);
  see_grid(100, 3);
  run_in_order(500, argc);
  collapse(1, 1, 1);
  collapse(7, 64, 3);
  collapse(LONG / 323, 19, 17);
  collapse(3, 0, 5);
  divide();
  overlap();
  for (int skew = 0; skew < 3; skew++) {
    WITH_DATA(swap_pairs(c + skew % 2, a + skew / 2, 100))
    CHECK_EQUAL(c[skew % 2 + 398], skew / 2 + 399);
  }
  return verdict();
}
