// The same in C++: in a template, a member function and a lambda.
// REQUIRES: gdb
// RUN: %cxx -g -O0 %s -o %t
// RUN: %gdb -ex 'break gdb_objects.cpp:100 if i == 5' -ex run -ex 'print i' -ex 'print factor' \
// RUN:   -ex 'print shift' -ex 'print cells[7]' -ex delete \
// RUN:   -ex 'break gdb_objects.cpp:200 if row == 2' -ex continue -ex 'print step' -ex up \
// RUN:   -ex 'print index' %t 2>&1 | FileCheck %s
// CHECK: $1 = 5
// CHECK-NEXT: $2 = 1.5
// CHECK-NEXT: $3 = {{.*}}4
// CHECK-NEXT: $4 = 8
// CHECK: $5 = 6
// CHECK: $6 = 2
struct Field {
  double factor, cells[8];

  void scale(long n, const int &shift) {
#pragma omp target teams distribute parallel for map(this[0 : 1], shift)
    for (long i = 0; i < n; i++) {
#line 100
      cells[i] += i * factor + shift;
    }
  }
};

template <typename Body> void for_all(int n, Body body) {
#pragma omp target teams distribute parallel for firstprivate(body)
  for (int index = 0; index < n; index++) body(index);
}

int main() {
  Field field = {1.5, {1, 2, 3, 4, 5, 6, 7, 8}};
  field.scale(7, 4);
  int step = 6;
  for_all(4, [=](int row) {
#line 200
    return row * step;
  });
}
