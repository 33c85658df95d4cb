// A tiled matrix product and a tree of sums, in the style of CUDA.
#include "check.h"

constexpr int TILE = 4, SIDE = 3 * TILE, TILES = SIDE / TILE;

static void multiply(const float *a, const float *b, float *c) {
#pragma omp target teams num_teams(TILES *TILES) thread_limit(TILE *TILE)
  {
    float left[TILE][TILE], right[TILE][TILE];
#pragma omp parallel
    {
      int y = omp_get_thread_num() / TILE, row = omp_get_team_num() / TILES * TILE + y;
      int x = omp_get_thread_num() % TILE, column = omp_get_team_num() % TILES * TILE + x;
      float sum = 0;
      for (int start = 0; start < SIDE; start += TILE) {
        left[y][x] = a[row * SIDE + start + x];
        right[y][x] = b[(start + y) * SIDE + column];
#pragma omp barrier
        for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
#pragma omp barrier
      }
      c[row * SIDE + column] = sum;
    }
  }
}

static float add_up(const float *values) {
  float total = 0;
#pragma omp target teams num_teams(TILES *TILES) thread_limit(TILE *TILE) map(total)
  {
    float sums[TILE * TILE];
    int thread;
#pragma omp parallel private(thread)
    {
      thread = omp_get_thread_num();
      sums[thread] = values[omp_get_team_num() * TILE * TILE + thread];
      for (int half = TILE * TILE / 2; half; half /= 2) {
#pragma omp barrier
        if (thread < half) sums[thread] += sums[thread + half];
      }
      if (thread == 0) {
#pragma omp atomic
        total += sums[0];
      }
    }
  }
  return total;
}

int main() {
  float a[SIDE * SIDE], b[SIDE * SIDE], c[SIDE * SIDE];
  for (int i = 0; i < SIDE * SIDE; i++) a[i] = 1, b[i] = 2;
#pragma omp target data map(to : a, b) map(alloc : c)
  {
    multiply(a, b, c);
    CHECK_EQUAL(add_up(c), 2 * SIDE * SIDE * SIDE);
  }
  return verdict();
}
