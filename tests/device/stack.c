// Deep recursion works with a stack that is large enough, and otherwise names the setting.
// RUN: %cc -O1 %s -o %t && %run env LIBOMPTARGET_STACK_SIZE=48K %t
#include "check.h"

#pragma omp declare target
__attribute__((noinline)) static int descend(int depth) {
  volatile int frame[16];
  frame[depth % 16] = 1;
  return depth ? descend(depth - 1) + frame[depth % 16] : 0;
}
#pragma omp end declare target

static int reached(int depth) {
#pragma omp target map(depth)
  depth = descend(depth);
  return depth;
}

static void overflow(void) { reached(1 << 20); }

int main(int argc, char **argv) {
  CHECK_ABORTS(overflow, "in reached at|LIBOMPTARGET_STACK_SIZE");
  CHECK_EQUAL(reached(200), 200);
  return verdict();
}
