// What `ferry info` reads from an image is what the assembler said of it.
// RUN: %cc -O2 -fopenmp-extensions %s -o %t -Xoffload-linker -v 2>&1 | grep 'Used .* registers' > %t.said
// RUN: ferry info %t >> %t.said && FileCheck %s < %t.said
// CHECK: Used [[#REGISTERS:]] registers
// CHECK: the kernel in main at line
// CHECK-NEXT: registers=[[#REGISTERS]] shared_memory={{[0-9]+}} stack=4{{[0-9][0-9]$}}
int main(int argc, char **argv) {
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1) map(tofrom : argc)
  {
    volatile int on_stack[100];
    on_stack[argc] = 1;
    argc = on_stack[2];
  }
  return argc;
}
