// Where the GPU can follow host pointers, as an APU does, mapped data is not copied.
// RUN: %cc -O2 %s -o %t
// RUN: %with-hsa-double HSA_XNACK=1 HSA_DOUBLE_LOG=1 %t 2>&1 | FileCheck %s
// RUN: %with-hsa-double %t 2>&1 | FileCheck %s --check-prefix=OFF
//
// CHECK: data at [[ADDRESS:[0-9]+]]
// CHECK-NOT: {{copy|on a GPU}}
// CHECK: dispatch {{.*}} [[ADDRESS]]{{$}}
// CHECK-NOT: copy
// OFF: ferry: warning: {{.*}}unified_shared_memory{{.*}}HSA_XNACK=1
#include <stdint.h>
#include <stdio.h>

#pragma omp requires unified_shared_memory

int main(void) {
  double data[1000] = {0};
#pragma omp target enter data map(to : data)
  fprintf(stderr, "data at %ju\n", (uintmax_t)(uintptr_t)data);
#pragma omp target map(always, tofrom : data)
  data[0] = 1;
}
