// A fault in a constructor of device code ends the program. The host does not stand in.
// RUN: %cxx -O1 %s -o %t && not --crash %t 2>&1 | FileCheck %s --implicit-check-not='host runs'
// REQUIRES: sim
// CHECK: ferry: error: {{.*}}global constructors{{.*}}trapped
#include <omp.h>

#pragma omp begin declare target
struct Trap {
  Trap() {
    if (!omp_is_initial_device()) __builtin_trap();
  }
} trap;
#pragma omp end declare target

int main() {
#pragma omp target
  {
  }
}
