// The error codes of CUDA and HIP programs.
#pragma once

#include "include/cuda/ferry_cuda/calls.h"

// Notes it as the calling thread's latest failure, and returns it.
FerryCudaStatus cuda_fail(FerryCudaStatus status);
// Fails unless the program has a device of that number.
FerryCudaStatus cuda_check_device(int number);
