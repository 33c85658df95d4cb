// Only the device that is used gets opened, and with FERRY_DEVICE_PER_RANK each rank sees its own.
// RUN: %cc -O2 %s -o %t
// DEFINE: %{four} = %with-cuda-double CUDA_DOUBLE_DEVICES=4 CUDA_DOUBLE_LOG=1
// DEFINE: %{opens} = %t 2>&1 | FileCheck %s --implicit-check-not=CtxRetain
// RUN: %{four} %{opens} -DSEEN=4 -DGPU=3
// RUN: %{four} MPI_LOCALRANKID=1 %{opens} -DSEEN=4 -DGPU=3
// RUN: %{four} FERRY_DEVICE_PER_RANK=1 %{opens} -DSEEN=1 -DGPU=0
// RUN: %{four} FERRY_DEVICE_PER_RANK=1 PMI_RANK=9 MPI_LOCALRANKID=2 %{opens} -DSEEN=1 -DGPU=2
// RUN: %{four} FERRY_DEVICE_PER_RANK=on OMPI_COMM_WORLD_LOCAL_RANK=5 %{opens} -DSEEN=1 -DGPU=1
// RUN: %{four} FERRY_DEVICE_PER_RANK=True SLURM_LOCALID=3 %{opens} -DSEEN=1 -DGPU=3
//
// CHECK: sees [[SEEN]]
// CHECK: cuDevicePrimaryCtxRetain [[GPU]]
#include <omp.h>
#include <stdio.h>

int main(void) {
  int count = omp_get_num_devices();
  fprintf(stderr, "sees %d\n", count);
#pragma omp target device(count - 1)
  count = 0;
}
