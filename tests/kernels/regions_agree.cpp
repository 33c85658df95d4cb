// A region may differ between the host and a device only while the kernel gets the right arguments.
// RUN: not %cxx -c -o %t.o %s -DSWAPPED 2>&1 | FileCheck %s --check-prefix=SWAPPED
// RUN: not %cxx -c -o %t.o %s -DOTHER_CONSTRUCT 2>&1 | FileCheck %s --check-prefix=CONSTRUCT
// RUN: not %cxx -c -o %t.o %s -DOTHER_CLAUSE 2>&1 | FileCheck %s --check-prefix=CLAUSE
// RUN: %if nvidia %{ not %cxx -c -o %t.o %s -DOTHER_LINE 2>&1 | FileCheck %s --check-prefix=LINE %}
// RUN: %cxx -O1 %s -o %t && %run %t
#include "check.h"

#include <type_traits>

// clang-format off
static int difference(int a, int b) {
  int result = 0;
  // SWAPPED: regions_agree.cpp:[[@LINE+1]]: {{.*}} the host ({{.*}}: int &result, int b, int a) and a device ({{.*}}: int &result, int a, int b)
#pragma omp target map(from : result)
  {
#ifndef SWAPPED
    (void)a, (void)b;
#endif
    result = 0;
#pragma omp metadirective when(device = {kind(host)} : parallel num_threads(b)) default(nothing)
    result = a - b;
  }
  return result;
}

void fill(int *data, long value) {
#if defined(OTHER_CONSTRUCT)
  // CONSTRUCT: the host (target at {{.*}}) and a device (target teams at
#pragma omp metadirective when(device = {kind(nohost)} : target teams) default(target)
#elif defined(OTHER_CLAUSE)
  // CLAUSE: the host ({{.*}}long &value{{.*}}) and a device ({{.*}}long value
#pragma omp metadirective when(device = {kind(nohost)} : target) default(target map(value))
#elif defined(OTHER_LINE) && defined(__NVPTX__)
  // LINE: the host (target at line [[@LINE+3]]: {{.*}}) and a device (target at line [[@LINE+1]]:
#pragma omp target
#else
#pragma omp target
#endif
  *data = (int)value;
}
// clang-format on

template <class Number> static Number pick(Number first, Number second) {
  Number result = 0;
#pragma omp target map(from : result)
  {
    if constexpr (std::is_integral_v<Number>)
      result = first;
    else
      result = second;
  }
  return result;
}

int main() {
  CHECK_EQUAL(difference(7, 2), 5);
  CHECK_EQUAL(pick(1, 2), 1);
  CHECK(pick(1.0, 2.0) == 2.0);
  return verdict();
}
