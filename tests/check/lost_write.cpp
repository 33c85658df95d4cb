// RUN: %cxx %instrumented -O0
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
// RUN: %cxx %instrumented -O2
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"
#include "Inputs/unmapped.h"

template <class Number> static void mark(Number &result) {
  KERNEL(result, target teams distribute parallel for, for (int i = 0; i < 1; i++) result = 5;)
}

static void references() {
  int narrow = 0;
  mark(narrow);
  // CHECK: error[lost-write]: {{.*}}.cpp:[[@LINE+1]]: the host reads result
  EXPECT(narrow, 5);
  auto *wide = new long double[2]();
  mark(wide[1]);
  EXPECT(wide[0], 0);
  // CHECK: error[lost-write]: {{.*}}.cpp:[[@LINE+1]]: the host reads result
  EXPECT(wide[1], 5);
  delete[] wide;
}

static void in_lambda() {
  long total = 0;
  [&] { KERNEL(total, target, total += 2;) }();
  // CHECK: error[lost-write]: {{.*}}.cpp:[[@LINE+1]]: the host reads total
  EXPECT(total, 2);
}

static void by_lambda() {
  int hits = 0;
  KERNEL(hits, target, [&] { hits++; }();)
  // CHECK: error[lost-write]: {{.*}}.cpp:[[@LINE+1]]: the host reads hits
  EXPECT(hits, 1);
}

// A member is mapped with its object, and a closure is no scalar.
struct Counter {
  int count = 0;
  void step() {
#pragma omp target
    count++;
  }
};

static void objects() {
  Counter counter;
  counter.step();
  int got = 0;
  auto next = [calls = 0]() mutable { return ++calls; };
#pragma omp target map(from : got)
  got = next();
  CHECK_EQUAL(counter.count + got + next(), 3);
}

// CHECK: the check found 4 errors
CASES(references, in_lambda, by_lambda, objects)
