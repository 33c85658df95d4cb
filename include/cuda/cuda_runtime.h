// The part of CUDA that Ferry provides. `ferry c++` includes this before each CUDA or HIP source
// file, as nvcc does with its own. See docs/cuda.md.
#pragma once

#if defined(__CUDA__) || defined(__HIP__)
#include "ferry_cuda/language.h"
#include "ferry_cuda/libm.h"

#include "ferry_cuda/atomics.h"
#include "ferry_cuda/bits.h"
#include "ferry_cuda/library.h"
#include "ferry_cuda/threads.h"

#include "ferry_cuda/launch.h"
#elif __has_include_next(<cuda_runtime.h>)
#include_next <cuda_runtime.h>
#else
#error "Ferry's CUDA calls are for CUDA sources: name this file .cu, or put -x cuda before it"
#endif
