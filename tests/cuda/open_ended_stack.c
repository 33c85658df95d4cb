// A kernel whose depth of calls is unknown gets more than the driver's stack, unless the user
// chose.
// RUN: %cc -O1 %s -o %t
// RUN: %with-cuda-double CUDA_DOUBLE_LOG=1 %t 2>&1 | FileCheck %s
// RUN: %with-cuda-double CUDA_DOUBLE_LOG=1 LIBOMPTARGET_STACK_SIZE=2K %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHOSEN --implicit-check-not=cuCtxSetLimit
// RUN: %cc -O1 -DLARGE=20500 %s -o %t
// RUN: %with-cuda-double CUDA_DOUBLE_LOG=1 %t 2>&1 | FileCheck %s --check-prefix=LARGE
// RUN: %cc -O1 -DFRAME=950 %s -o %t
// RUN: %with-cuda-double CUDA_DOUBLE_LOG=1 %t 2>&1 | FileCheck %s --check-prefix=FRAME
// FRAME: cuCtxSetLimit 0 10240
// LARGE: cuCtxSetLimit 0 24576
// CHECK: cuCtxSetLimit 0 4096
// CHOSEN: cuCtxSetLimit 0 2048
#ifndef FRAME
#define FRAME 50
#endif

static int descend(int depth) {
  volatile char frame[FRAME];
  frame[depth] = 1;
  return depth ? descend(depth - 1) + frame[depth] : 0;
}

int main(int argc, char **argv) {
#pragma omp target map(argc)
  {
#ifdef LARGE
    volatile char own[LARGE];
    own[argc] = 1;
#endif
    argc = descend(argc);
  }
}
