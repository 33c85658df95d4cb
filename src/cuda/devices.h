// The devices of CUDA and HIP programs, which are OpenMP's. Each thread has a current one.
#pragma once

#include "cuda/status.h"
#include "openmp/target.h"

// Fails unless the program has a device of that number. It may be closed.
FerryCudaStatus cuda_check_device(int number);
// The current device: open, with its images loaded, and without a fault.
FerryCudaStatus cuda_use_device(const char *call, Target **target);
