// Kinds of kernel in which real programs spend their time, in plain OpenMP. Prints
// "case microseconds", or "case WRONG". The twin is shapes.cu.
#include <omp.h>

// A reading of the clock finds queued kernels finished.
#define SETTLE _Pragma("omp taskwait")
#include "shapes.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

// Keeps the compiler from knowing a size.
static int unknown(int value) {
  volatile int copy = value;
  return copy;
}

static void chains(void) {
  static int counts[CHAIN_LENGTH];
#pragma omp target data map(counts)
  {
    TIME("chain", CHAIN_STEPS, PRAGMA(omp target teams distribute parallel for)
         for (int i = 0; i < CHAIN_LENGTH; i++) counts[i]++);
    TIME("chain/nowait", CHAIN_STEPS,
         PRAGMA(omp target teams distribute parallel for nowait depend(inout : counts))
         for (int i = 0; i < CHAIN_LENGTH; i++) counts[i]++);
  }
  for (int i = 0; i < CHAIN_LENGTH; i++) CHECK("chain", counts[i] == 2 * TRIALS * CHAIN_STEPS);
}

// Subtracts from each row its mean, with a team for each row.
#define CENTER(name, clause)                                                                       \
  static void name(const float *x, float *y, int rows, int width, int threads) {                   \
    PRAGMA(omp target teams distribute)                                                            \
    for (int r = 0; r < rows; r++) {                                                               \
      float sum = 0;                                                                               \
      PRAGMA(omp parallel for reduction(+ : sum) clause)                                           \
      for (int c = 0; c < width; c++) sum += x[r * width + c];                                     \
      float mean = sum / (float)width;                                                             \
      PRAGMA(omp parallel for clause)                                                              \
      for (int c = 0; c < width; c++) y[r * width + c] = x[r * width + c] - mean;                  \
    }                                                                                              \
  }
CENTER(center, )
CENTER(center_with_threads, num_threads(threads))

static void center_with_simd(const float *x, float *y, int rows, int width, int threads) {
#pragma omp target teams distribute parallel for
  for (int r = 0; r < rows; r++) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int c = 0; c < width; c++) sum += x[r * width + c];
#pragma omp simd
    for (int c = 0; c < width; c++) y[r * width + c] = x[r * width + c] - sum / (float)width;
  }
}

#define ROWS(name, function, rows, threads)                                                        \
  do {                                                                                             \
    int count = unknown(rows), size = unknown(threads);                                            \
    PRAGMA(omp target data map(from : out))                                                        \
    TIME(name, 50, function(in, out, count, ROW_ELEMENTS / count, size));                          \
    for (int i = 0; i < ROW_ELEMENTS; i++) CHECK(name, out[i] == (i % 2 ? 1.F : -1.F));            \
  } while (0)

static void rows(void) {
  static float in[ROW_ELEMENTS], out[ROW_ELEMENTS];
  for (int i = 0; i < ROW_ELEMENTS; i++) in[i] = (float)(i % 2 * 2);
#pragma omp target data map(to : in)
  {
    ROWS("short_rows", center, 32768, 0);
    ROWS("short_rows/32", center_with_threads, 32768, 32);
    ROWS("short_rows/128", center_with_threads, 32768, 128);
    ROWS("short_rows/simd", center_with_simd, 32768, 0);
    ROWS("long_rows", center, 128, 0);
    ROWS("long_rows/1024", center_with_threads, 128, 1024);
  }
}

static void spread(int *data, int steps, int reach, int low, int high) {
#pragma omp target teams num_teams(TILES) thread_limit(TILE)
  {
    int tile[TILE];
#pragma omp parallel
    {
      int thread = omp_get_thread_num(), at = omp_get_team_num() * TILE + thread, value = data[at];
      for (int step = 0; step < steps; step++) {
        tile[thread] = value;
#pragma omp barrier
        int other = tile[(thread + reach) & (TILE - 1)];
        if (other > value && other >= low && other <= high) value = other;
#pragma omp barrier
      }
      data[at] = value;
    }
  }
}

static void tiles(void) {
  static int data[TILES * TILE];
  int one = unknown(1);
  for (int i = 0; i < TILES * TILE; i += TILE) data[i] = 7;
#pragma omp target data map(data)
  TIME("tiles", 20, spread(data, 8 * one, one, one, 9 * one));
  for (int i = 0; i < TILES * TILE; i++) CHECK("tiles", data[i] == 7);
}

static void stencil(const float *x, float *y, int n) {
#pragma omp target teams distribute parallel for collapse(3)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++) y[(i * n + j) * n + k] = STENCIL(x, (i * n + j) * n + k, n);
}

static void collapsed(void) {
  static float x[CUBE], y[CUBE];
  int n = unknown(EDGE);
  for (int i = 0; i < CUBE; i++) x[i] = 1;
#pragma omp target data map(to : x) map(from : y)
  TIME("collapse", 50, stencil(x, y, n));
  CHECK("collapse", y[CUBE - n * n - n - 2] == 5);
}

static float sum_of_squares(const float *terms) {
  float sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) num_teams(SUM_LENGTH / 256)    \
    thread_limit(256)
  for (int i = 0; i < SUM_LENGTH; i++) sum += terms[i] * terms[i];
  return sum;
}

static void many_teams(void) {
  static float terms[SUM_LENGTH];
  for (int i = 0; i < SUM_LENGTH; i++) terms[i] = 1;
#pragma omp target data map(to : terms)
  TIME("many_teams", 200, CHECK("many_teams", sum_of_squares(terms) == SUM_LENGTH));
}

int main(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  if (on_host) return puts("no offload: the regions ran on the host"), 2;
  chains(), rows(), tiles(), collapsed(), many_teams();
  return 0;
}
