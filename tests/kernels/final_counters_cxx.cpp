// The counters of a nest that is not rectangular end right in templates, lambdas and methods too.
// RUN: %cxx -O1 %s -o %t && %run %t
#include "check.h"

template <class Counter> static Counter last_column(Counter n) {
  Counter k = 0;
#pragma omp target teams distribute parallel for num_teams(2) collapse(2) lastprivate(k)
  for (Counter i = 0; i < n; i++)
    for (k = i; k < n + 2; k++);
  return k;
}

struct Triangle {
  int row = 0, column = 0;

  void walk(int n) {
#pragma omp parallel for collapse(2) lastprivate(row, column)
    for (row = 0; row < n; row++)
      for (column = 0; column < n + 1 - row; column++);
  }
};

int main() {
  CHECK_EQUAL(last_column<short>(5), 7);
  CHECK_EQUAL(last_column<unsigned long>(9), 11);

  Triangle triangle;
  triangle.walk(6);
  CHECK_EQUAL(triangle.column, 2);

  const auto in_lambda = [](int n) {
    int k = 0;
#pragma omp target parallel for collapse(2) lastprivate(k)
    for (int i = 0; i < n; i++)
      for (k = i; k < 12; k++);
    return k;
  };
  CHECK_EQUAL(in_lambda(10), 12);
  return verdict();
}
