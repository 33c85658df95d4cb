// What clang would decide wrongly while it parses stops the build, and the constant forms work.
// DEFINE: %{refuses} = not %cxx -c -o %t.o %s 2>&1
// RUN: %{refuses} -DVARIABLE_CONDITION | FileCheck %s --check-prefix=VARIABLE
// RUN: %{refuses} -DDEPENDENT_CONDITION | FileCheck %s --check-prefix=DEPENDENT
// RUN: %{refuses} -DTARGET_DEVICE | FileCheck %s --check-prefix=DEVICE
// RUN: %{refuses} -DCONSTRUCT | FileCheck %s --check-prefix=CONSTRUCT
// RUN: %{refuses} -DATTRIBUTE | FileCheck %s --check-prefix=ATTRIBUTE
// RUN: %if since-22 %{ %{refuses} -DNOWAIT -fopenmp-version=60 | FileCheck %s --check-prefix=NOWAIT %}
// RUN: %{refuses} -DFILTER | FileCheck %s --check-prefix=FILTER
// RUN: %cxx -O1 %s -o %t && %run %t
#include "check.h"

// clang-format off
template <int N> static int count_threads(int wanted) {
  int target_device = 0;
#if defined(VARIABLE_CONDITION)
  // VARIABLE: refused_choices.cpp:[[@LINE+1]]: clang would take this condition {{.*}} `if` statement
#pragma omp metadirective when(user = {condition(wanted > 1)} : target map(target_device)) default(nothing)
#elif defined(DEPENDENT_CONDITION)
  // DEPENDENT: refused_choices.cpp:[[@LINE+1]]: clang would take this condition
  _Pragma("omp metadirective when(user = {condition(N > 1)} : target map(target_device)) default(nothing)")
#elif defined(TARGET_DEVICE)
  // DEVICE: refused_choices.cpp:[[@LINE+1]]: clang does not look at the device
#pragma omp metadirective when(target_device = {kind(any)} : target map(target_device))
#elif defined(CONSTRUCT)
  // CONSTRUCT: refused_choices.cpp:[[@LINE+1]]: clang never matches `construct`
#pragma omp metadirective when(construct = {target} : parallel) default(nothing)
#elif defined(ATTRIBUTE)
  // ATTRIBUTE: refused_choices.cpp:[[@LINE+1]]: clang would take this condition
  [[omp::directive(metadirective when(user = {condition(wanted > 1)} : parallel) default(nothing))]]
#elif defined(NOWAIT)
  // NOWAIT: refused_choices.cpp:[[@LINE+1]]: clang ignores the argument of `nowait`
#pragma omp target map(target_device) nowait(wanted > 1)
#elif defined(FILTER)
  // FILTER: refused_choices.cpp:[[@LINE+1]]: clang ignores `filter` {{.*}} two directives
#pragma omp masked taskloop filter(wanted)
  for (int i = 0; i < N; i++)
#else
#pragma omp metadirective when(user = {condition(sizeof(int) > 1)} : target parallel num_threads(wanted) reduction(+ : target_device))
#endif
  target_device += !omp_is_initial_device();
  return target_device;
}
// clang-format on

int main() {
  CHECK_EQUAL(count_threads<2>(2), 2);
  return verdict();
}
