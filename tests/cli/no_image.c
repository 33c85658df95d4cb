// A program that links the runtime but registers no image has no devices, and does not crash.
// RUN: clang-22 -fopenmp %s -L%build/lib -lferry -Wl,-rpath,%build/lib -o %t
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not=ferry:
// CHECK: 0 devices, host 0, present 1, value 42
#include <omp.h>
#include <stdio.h>

int main(void) {
  int value = 42, host = omp_get_initial_device(), *copy = omp_target_alloc(sizeof value, host);
  omp_target_memcpy(copy, &value, sizeof value, 0, 0, host, host);
  printf("%d devices, host %d, present %d, value %d\n", omp_get_num_devices(), host,
         omp_target_is_present(&value, host), *copy);
  omp_target_free(copy, host);
}
