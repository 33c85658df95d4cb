// Ferry's first CUDA headers called these, and compiled cudaDeviceSynchronize into nothing.
// REQUIRES: sim
// RUN: %cc %s -o %t && not --crash %t 2>&1 | FileCheck %s
// CHECK: ferry: error: {{.*}} from an older release of Ferry. Compile its .cu and .hip files again
int ferry_cuda_free(void *address);

int main(void) { return ferry_cuda_free(0); }
