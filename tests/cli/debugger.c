// gdb stops at a source line inside a CPU kernel, and reads the device's copy of the data.
// REQUIRES: gdb
// RUN: %cc -g -O0 %s -o %t
// RUN: gdb -batch -nx -ex "set breakpoint pending on" -ex "break debugger.c:14" -ex run \
// RUN:   -ex "print value" -ex "info symbol $pc" %t 2>&1 | FileCheck %s
// CHECK: Breakpoint {{.*}}__omp_offloading{{.*}}debugger.c:14
// CHECK: $1 = {{.*}} 42
// CHECK: of /proc/{{[0-9]+}}/fd/
int main(void) {
  int value = 21;
#pragma omp target map(tofrom : value)
  {
    value *= 2;
    value += 1;
  }
  return value != 43;
}
