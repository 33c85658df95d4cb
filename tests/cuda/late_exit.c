// The driver starts inside main, and must still work in a destructor.
// RUN: %cc -O2 %s -o %t && %with-cuda-double %t 2>&1 | FileCheck %s --implicit-check-not=ferry:
// CHECK: value 42
#include <stdio.h>

static int value = 42;

__attribute__((destructor)) static void fetch(void) {
#pragma omp target exit data map(from : value)
  printf("value %d\n", value);
}

int main(void) {
#pragma omp target enter data map(to : value)
  value = 0;
#pragma omp target
  {
  }
  return 0;
}
