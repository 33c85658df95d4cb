// Whatever keeps a program from its GPU gives one message, and then the host or an abort.
// RUN: %cc -O2 %s -o %t
// DEFINE: %{falls-back} = %t 2>&1 | FileCheck %s --implicit-check-not=ferry: --check-prefixes=HOST
// RUN: %if no-gpu %{ %{falls-back},DRIVER %}
// RUN: %with-cuda-double CUDA_DOUBLE_DEVICES=0 %{falls-back},GPU
// RUN: %with-cuda-double CUDA_DOUBLE_SM=80 %{falls-back},ARCH
// RUN: %with-cuda-double CUDA_DOUBLE_VERSION=10020 %{falls-back},ANCIENT
// RUN: %with-cuda-double CUDA_DOUBLE_VERSION=11040 %{falls-back},OLD
// RUN: %with-cuda-double CUDA_DOUBLE_FAIL=cuDevicePrimaryCtxRetain:46 %{falls-back},BUSY
// RUN: %with-cuda-double CUDA_DOUBLE_FAIL=cuModuleLoadData:200 %{falls-back},IMAGE
//
// DEFINE: %{aborts} = not --crash %t 2>&1 | FileCheck %s --implicit-check-not=ferry: --check-prefix
// RUN: %with-cuda-double CUDA_DOUBLE_SM=80 OMP_TARGET_OFFLOAD=mandatory %{aborts}=MANDATORY
// RUN: %with-cuda-double CUDA_DOUBLE_FAIL=kernel:700 %{aborts}=FAULT
// RUN: %with-cuda-double CUDA_DOUBLE_MEMORY=1000 %{aborts}=MEMORY
// RUN: env OMP_TARGET_OFFLOAD=disabled %{falls-back}
//
// A second image gives the program somewhere else to go.
// RUN: %cc --for=sm_90,cpu -O2 %s -o %t.both
// RUN: %with-cuda-double CUDA_DOUBLE_SM=80 %t.both 2>&1 | FileCheck %s --check-prefix=CPU
#include <omp.h>
#include <stdio.h>

#line 100
int main(void) {
  int on_host[1000] = {0};
  for (int round = 0; round < 3; round++) {
#pragma omp target data map(tofrom : on_host)
#pragma omp target
    on_host[0] = omp_is_initial_device();
  }
  printf("on host: %d\n", on_host[0]);
}

// DRIVER: ferry: warning: {{.*}}unusable_gpu.c:103: {{.*}}sm_90{{.*}}no usable NVIDIA driver{{.*}}--for=cpu
// GPU: ferry: warning: {{.*}}finds no GPU{{.*}}CUDA_VISIBLE_DEVICES
// ARCH: ferry: warning: {{.*}}image for sm_90{{.*}}is sm_80. Rebuild with --for=sm_80.
// ANCIENT: ferry: warning: {{.*}}driver is for CUDA 10.2. Install one for CUDA 11.4
// OLD: ferry: warning: {{.*}}built with CUDA 1{{.*}}driver is for 11.4. Update the NVIDIA driver
// BUSY: ferry: warning: {{.*}}device 0 (Test Double): it cannot be opened{{.*}}exclusive mode
// IMAGE: ferry: warning: {{.*}}cannot load the sm_90 image{{.*}}CUDA_ERROR_INVALID_IMAGE
// HOST: on host: 1
// MANDATORY: ferry: error: {{.*}}image for sm_90{{.*}}is sm_80
// FAULT: ferry: error: the kernel in main at {{.*}}unusable_gpu.c:104, on device 0{{.*}}ILLEGAL_ADDRESS{{.*}}is mapped
// MEMORY: ferry: error: {{.*}}unusable_gpu.c:103{{.*}}'on_host'{{.*}}out of memory: 1000 bytes of 1000 bytes are free
// CPU-NOT: ferry:
// CPU: on host: 0
