// Scalars that go from kernel to kernel, and that a data region holds.
#include <cstdio>

constexpr int N = 32;

static void measure(const double *x, double &norm) {
#pragma omp target map(tofrom : norm)
#pragma omp parallel for reduction(+ : norm)
  for (int i = 0; i < N; i++) norm += x[i] * x[i];
}

int main() {
  double x[N], scale = 1;
  int steps = 0;
  for (int i = 0; i < N; i++) x[i] = i + 1;
#pragma omp target data map(tofrom : x) map(tofrom : steps)
  for (int round = 0; round < 3; round++) {
    double norm = 0;
    measure(x, norm);
#pragma omp target map(from : scale) map(tofrom : steps)
    {
      scale = 100 / (norm + 1);
      steps++;
    }
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) x[i] *= scale;
  }
  std::printf("%d %g\n", steps, x[N - 1]);
}
