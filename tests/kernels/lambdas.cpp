// Each lambda that goes to a template's kernel runs its own code, whatever the lambdas around it.
// RUN: %cxx -O1 %s -o %t && %run %t
#include "check.h"

template <typename Body> static int on_device(Body body) {
  int result = 0;
#pragma omp target firstprivate(body) map(from : result)
  result = body();
  return result;
}

template <typename Body> static auto twice(Body body) { return 2 * on_device(body); }
template <typename Body> static int call(Body body) { return body(); }

int main() {
  CHECK_EQUAL(on_device([] { return 1; }), 1);
  CHECK_EQUAL(on_device([] { return 2; }), 2);
  int inside = 0;
#pragma omp target map(from : inside)
  inside = call([] { return 3; });
  CHECK_EQUAL(inside, 3);
  CHECK_EQUAL(twice([] { return 4; }), 8);
  CHECK_EQUAL(call([] { return on_device([] { return 5; }); }), 5);
  return verdict();
}
