// Whatever keeps a program from its AMD GPU gives one message, and then the host or an abort.
// RUN: %cc --for=gfx942:xnack- -O2 %s -o %t
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=ferry: --check-prefixes
// RUN: %if no-amd-gpu %{ %t %{check}=HOST,DRIVER %}
// RUN: %with-hsa-double HSA_DOUBLE_FAIL=hsa_init:0x1008 %t %{check}=HOST,MODULE
// RUN: %with-hsa-double HSA_DOUBLE_GPUS=0 %t %{check}=HOST,GPU
// RUN: %with-hsa-double HSA_DOUBLE_PROCESSOR=gfx1100 %t %{check}=HOST,ARCH
// RUN: %with-hsa-double HSA_XNACK=1 %t %{check}=HOST,XNACK
// RUN: %with-hsa-double LIBOMPTARGET_STACK_SIZE=1M %t %{check}=HOST,STACK
// RUN: %with-hsa-double HSA_DOUBLE_FAIL=hsa_executable_load_agent_code_object:0x1010 %t \
// RUN:   %{check}=HOST,IMAGE
// RUN: sed 's/[.]wavefront_size/.wavefront_sizz/' %t >%t.damaged && chmod +x %t.damaged
// RUN: %with-hsa-double %t.damaged %{check}=HOST,DAMAGED
//
// DEFINE: %{aborts} = not --crash %t %{check}
// RUN: %with-hsa-double HSA_DOUBLE_GPUS=0 OMP_TARGET_OFFLOAD=mandatory %{aborts}=MANDATORY
// RUN: %with-hsa-double HSA_DOUBLE_FAIL=kernel:0x1016 %{aborts}=TRAP
// RUN: %with-hsa-double HSA_DOUBLE_FAIL=memory:1 %{aborts}=FAULT
// RUN: %with-hsa-double HSA_DOUBLE_MEMORY=1000 %{aborts}=MEMORY
// RUN: %with-hsa-double HSA_DOUBLE_FAIL=copy:1 %t %{check}=HOST,COPY
//
// RUN: %with-hsa-double ferry info | FileCheck %s --check-prefix=INFO
#include <omp.h>
#include <stdio.h>

#line 100
int main(void) {
  int on_host[1000] = {0};
#pragma omp target data map(tofrom : on_host)
#pragma omp target
  on_host[0] = omp_is_initial_device();
  printf("on host: %d\n", on_host[0]);
}

// DRIVER: ferry: warning: {{.*}}image for gfx942:xnack- {{.*}}HSA library{{.*}}--for=cpu
// MODULE: ferry: warning: {{.*}}gfx942{{.*}}no AMD GPU driver{{.*}}/dev/kfd
// GPU: ferry: warning: {{.*}}gfx942{{.*}}finds no GPU{{.*}}ROCR_VISIBLE_DEVICES
// ARCH: ferry: warning: {{.*}}image for gfx942{{.*}}is gfx1100. Rebuild with --for=gfx1100.
// XNACK: ferry: warning: {{.*}}is gfx942:sramecc+:xnack+. Run with HSA_XNACK=0
// STACK: ferry: warning: {{.*}}stack of 1{{.*}}Lower LIBOMPTARGET_STACK_SIZE
// IMAGE: ferry: warning: {{.*}}cannot load the gfx942{{.*}}-mcode-object-version=5
// DAMAGED: ferry: warning: {{.*}}gfx942{{.*}}metadata is damaged
// COPY: ferry: warning: {{.*}}a copy failed
// HOST: on host: 1
// MANDATORY: ferry: error: {{.*}}image for gfx942{{.*}}finds no GPU
// TRAP: ferry: error: the kernel in main at {{.*}}unusable_gpu.c:103, on device 0{{.*}}it trapped
// FAULT: ferry: error: the kernel in main{{.*}}GPU does not have, near 0xbad000{{.*}}is mapped
// MEMORY: ferry: error: {{.*}}'on_host'{{.*}}out of memory
// INFO: hsa 0: Test Double, gfx942:sramecc+:xnack-
// INFO: has not run on AMD hardware
// INFO: --for={{.*}}gfx942{{$}}
