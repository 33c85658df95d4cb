// Scans of objects with constructors, a destructor and an assignment operator.
// RUN: %cxx -O1 %s -o %t && %run %t
#include "check.h"

#pragma omp begin declare target
int alive;
#pragma omp end declare target

struct Counted {
  int value = 0;
  Counted() { __atomic_fetch_add(&alive, 1, __ATOMIC_RELAXED); }
  Counted(const Counted &) = delete;
  ~Counted() { __atomic_fetch_sub(&alive, 1, __ATOMIC_RELAXED); }
  Counted &operator=(const Counted &other) {
    value = other.value;
    return *this;
  }
};

struct Pair {
  int low = 0, high = 0;
};

#pragma omp declare reduction(+ : Counted : omp_out.value += omp_in.value)
#pragma omp declare reduction(+ : Pair : omp_out.low += omp_in.low, omp_out.high += omp_in.high)

static int errors(int count, Pair &pair) {
  int seen[20], wrong = 0;
  {
    Counted sum;
    sum.value = 7;
#pragma omp parallel for reduction(inscan, + : sum) num_threads(4)
    for (int i = 0; i < count; i++) {
      seen[i] = sum.value;
#pragma omp scan exclusive(sum)
      sum.value += 2;
    }
#pragma omp parallel num_threads(4)
#pragma omp for reduction(inscan, + : sum, pair)
    for (int i = 0; i < count; i++) {
      sum.value += 1, pair.high += 5;
#pragma omp scan inclusive(sum, pair)
      seen[i] += sum.value + pair.high;
    }
    wrong += sum.value != 7 + 3 * count;
  }
  for (int i = 0; i < count; i++) wrong += seen[i] != 7 + 2 * i + 7 + 2 * count + 2 + 6 * (i + 1);
  return wrong + (pair.low != 1) + (pair.high != 2 + 5 * count) + (alive != 0);
}

int main() {
  for (int count = 0; count <= 20; count += 10) {
    int wrong = -1;
    Pair on_device = {1, 2}, on_host = {1, 2};
#pragma omp target map(from : wrong)
    wrong = errors(count, on_device);
    CHECK_EQUAL(wrong, 0);
    CHECK_EQUAL(errors(count, on_host), 0);
  }
  return verdict();
}
