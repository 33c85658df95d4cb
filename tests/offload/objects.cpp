// C++: a global with a constructor, members reached through `this`, and lambdas.
// RUN: %cxx -O2 %s -o %t && %run %t
#include "check.h"

#pragma omp declare target
struct Seeded {
  int value;
  Seeded() : value(omp_is_initial_device() ? 1 : 2) {}
};
static Seeded seeded;
#pragma omp end declare target

struct Vector {
  int size;
  double *values;
  void scale(double factor) {
#pragma omp target teams distribute parallel for map(tofrom : values[0 : size])
    for (int i = 0; i < size; i++) values[i] *= factor;
  }
};

template <class Body> static void on_device(int count, Body body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++) body(i);
}

int main() {
  int seen = 0;
#pragma omp target map(from : seen)
  seen = seeded.value;
  CHECK_EQUAL(seen, 2);

  double store[3] = {1, 2, 3}, *values = store;
  Vector{3, store}.scale(2);
  CHECK_EQUAL(store[2], 6);

#pragma omp target data map(tofrom : values[0 : 3])
  {
    on_device(3, [=](int i) { values[i] += i; });
    CHECK_EQUAL(store[2], 6);
  }
  CHECK_EQUAL(store[2], 8);
  return verdict();
}
