// One construct that maps all it needs.
#include <stdio.h>

static void multiply(int n, const float *matrix, const float *x, float *y) {
#pragma omp target parallel for map(to : matrix[0 : n * n]) map(to : x[0 : n]) map(from : y[0 : n])
  for (int row = 0; row < n; row++) {
    y[row] = 0;
    for (int column = 0; column < n; column++) y[row] += matrix[row * n + column] * x[column];
  }
}

int main(void) {
  float matrix[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, x[3] = {1, 2, 3}, y[3] = {0};
  multiply(3, matrix, x, y);
  printf("%g %g %g\n", y[0], y[1], y[2]);
  return 0;
}
