// Kernels that are functions, as the CPU device's are. They run on libomp, which knows nothing of
// devices, so Ferry gives them what a target region starts with: an initial thread, the device's
// own control variables and, for flang's, their league of teams.
#pragma once

#include "openmp/geometry.h"

typedef struct {
  const Target *target;
  const TargetKernel *kernel;
  const LaunchRequest *request;
  int task_limit; // the encountering task's thread-limit-var, which host_kernel_prepare notes
  void *prepared; // by the device's substitute
} HostKernel;

// `kernel` must outlast the launch.
void host_kernel_prepare(HostKernel *kernel, Launch *launch);
