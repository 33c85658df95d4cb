// However long a function's signature is, each view keeps its name, and instances stay apart.
// RUN: %cxx -std=c++17 %s -o %t && rm -rf %t.d
// RUN: ferry profile -o %t.d %t 2>&1 | FileCheck %s --implicit-check-not=_Z
// RUN: grep '"ph":"X".*"name":"[^"]*::advance<.*"cat":"kernel"' %t.d/trace.json | count 2
// RUN: grep '"name": ".*::advance<' %t.d/summary.json | sort -u | count 2
// RUN: grep '"text":"...::with_many_details::advance.u003c...>(...)"' %t.d/report.html | count 1
// CHECK-DAG: {{^}}  ...::with_many_details::advance<...>(...) long_names.cpp:
// CHECK-DAG: {{^}}  ...::with_many_details::advance<...>(...) long_names.cpp:
// CHECK-DAG: {{^}}  Grid<...>::operator<<({{.*}}) long_names.cpp:
// CHECK-DAG: {{^}}  {{(void )?}}small<...>({{.*}}) long_names.cpp:
// CHECK-DAG: {{^}}  small<5, Pair<int, int> >(int) long_names.cpp:
// CHECK-DAG: {{^}}  ...::a_function_whose_own_name_is_wider_than_a_cell(...) long_names.cpp:
#include <type_traits>
#include <utility>

template <typename, typename> struct Pair {};
template <int> struct a_tag_with_a_name_of_some_length {};
template <typename...> struct List {};
template <int... numbers>
List<a_tag_with_a_name_of_some_length<numbers>...> list_of(std::integer_sequence<int, numbers...>);
using Long = decltype(list_of(std::make_integer_sequence<int, 100>()));

namespace a_library::of_solvers::with_many_details {
template <typename Policy, int order> Pair<Policy, int> advance(Policy, int n) {
#pragma omp target
  n++;
  return {};
}
} // namespace a_library::of_solvers::with_many_details

namespace {
void a_function_whose_own_name_is_wider_than_a_cell(int n, double) {
#pragma omp target
  n++;
}
} // namespace

template <typename Cell> struct Grid {
  void operator<<(Cell) {
#pragma omp target
    {
    }
  }
};

template <int size, typename T> std::enable_if_t<(size < 9), Pair<T, T>> small(int n) {
#pragma omp target
  n++;
  return {};
}

int main() {
  a_library::of_solvers::with_many_details::advance<Long, 1>({}, 0);
  a_library::of_solvers::with_many_details::advance<Long, 2>({}, 0);
  a_function_whose_own_name_is_wider_than_a_cell(0, 0);
  Grid<Pair<Long, int>>() << Pair<Long, int>();
  small<3, Long>(0);
  small<5, Pair<int, int>>(0);
}
