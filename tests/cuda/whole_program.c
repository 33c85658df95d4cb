// Device code is assembled as a whole program, unless the link has other parts.
// RUN: %cc -O2 %s -o %t -Xoffload-linker -v 2>&1 | FileCheck %s --check-prefix=WHOLE
// RUN: %cc -O2 -fno-offload-lto -DPART -c %s -o %t.o
// RUN: %cc -O2 %s %t.o -o %t.mixed -Xoffload-linker -v 2>&1 | FileCheck %s --check-prefix=PARTS
// RUN: ferry info %t.mixed | FileCheck %s --check-prefix=BOTH
//
// Only a whole program loses the functions that no kernel calls.
// WHOLE-NOT: __kmpc_kernel_parallel
// WHOLE: Compiling entry function
// WHOLE-NOT: __kmpc_kernel_parallel
// PARTS: Function properties for __kmpc_target_init
// BOTH-DAG: the kernel in main
// BOTH-DAG: the kernel in part
#ifdef PART
#define main part
#endif

int main(void) {
  int value = 0;
#pragma omp target map(from : value)
  value = 1;
  return !value;
}
