// A thread's place in its grid, its clock, barriers, fences and the functions of a warp.
#pragma once

#include "atomics.h"

#include <ctime>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#include <gpuintrin.h>
#else
#include "host_pass.h"
#endif

// This stands in for clang's header of that name, which serves NVIDIA alone.
#define __CUDA_BUILTIN_VARS_H

#define __FERRY_AXIS(query, axis)                                                                  \
  __FERRY_DEVICE unsigned __get_##axis() { return query##_##axis(); }                              \
  __declspec(property(get = __get_##axis)) unsigned axis;
#define __FERRY_AXES(name, query)                                                                  \
  struct __ferry_##name {                                                                          \
    __FERRY_AXIS(query, x)                                                                         \
    __FERRY_AXIS(query, y) __FERRY_AXIS(query, z) __device__ operator dim3() const {               \
      return {x, y, z};                                                                            \
    }                                                                                              \
    __device__ operator uint3() const { return {x, y, z}; }                                        \
  };                                                                                               \
  extern const __device__ __attribute__((weak)) __ferry_##name name;

__FERRY_AXES(threadIdx, __gpu_thread_id)
__FERRY_AXES(blockIdx, __gpu_block_id)
__FERRY_AXES(blockDim, __gpu_num_threads)
__FERRY_AXES(gridDim, __gpu_num_blocks)

__FERRY_DEVICE unsigned __ferry_block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__FERRY_DEVICE unsigned __ferry_rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

#ifndef __AMDGCN__
constexpr int warpSize = 32;
typedef unsigned __ferry_lanes;

__FERRY_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__FERRY_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__FERRY_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
__FERRY_DEVICE void __syncwarp(__ferry_lanes lanes = ~0u) { __gpu_sync_lane(lanes); }
__FERRY_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
#else
// It is 32 or 64, by the processor.
struct __ferry_warpSize {
  __device__ __forceinline__ operator int() const { return __gpu_num_lanes(); }
};
static constexpr __device__ __ferry_warpSize warpSize{};
typedef unsigned long long __ferry_lanes;

__FERRY_DEVICE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__FERRY_DEVICE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__FERRY_DEVICE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

__FERRY_DEVICE void __syncwarp(__ferry_lanes lanes = ~0ull) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __gpu_sync_lane(lanes);
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

__FERRY_DEVICE long long clock64() { return __builtin_readcyclecounter(); }

__FERRY_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#endif

__FERRY_DEVICE clock_t clock() { return clock64(); }

// The first barrier lets every thread read the count of the call before. All of them clear it,
// since any one may have ended.
__FERRY_DEVICE int __syncthreads_count(int vote) {
  __shared__ int count;
  __syncthreads();
  __scoped_atomic_store_n(&count, 0, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  __syncthreads();
  if (vote) atomicAdd_block(&count, 1);
  __syncthreads();
  return count;
}
__FERRY_DEVICE int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
__FERRY_DEVICE int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }

__FERRY_DEVICE __ferry_lanes __activemask() { return __gpu_lane_mask(); }
__FERRY_DEVICE __ferry_lanes __ballot_sync(__ferry_lanes lanes, int vote) {
  return __gpu_ballot(lanes, vote);
}
__FERRY_DEVICE int __any_sync(__ferry_lanes lanes, int vote) { return !!__gpu_ballot(lanes, vote); }
__FERRY_DEVICE int __all_sync(__ferry_lanes lanes, int vote) { return !__gpu_ballot(lanes, !vote); }
__FERRY_DEVICE unsigned long long __ballot(int vote) { return __ballot_sync(__activemask(), vote); }
__FERRY_DEVICE int __any(int vote) { return __any_sync(__activemask(), vote); }
__FERRY_DEVICE int __all(int vote) { return __all_sync(__activemask(), vote); }

template <class T> __FERRY_DEVICE T __ferry_read_lane(__ferry_lanes lanes, T value, unsigned lane) {
  unsigned words[(sizeof value + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
  for (unsigned &word : words) word = __gpu_shuffle_idx_u32(lanes, lane, word, __gpu_num_lanes());
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}

// A warp is cut into groups of `width`, and this lane's group starts at `first`. The forms with no
// `_sync` are HIP's.
#define __FERRY_SHUFFLE(name, source)                                                              \
  template <class T>                                                                               \
  __FERRY_DEVICE T name##_sync(__ferry_lanes lanes, T value, unsigned by, int width = warpSize) {  \
    unsigned lane = __gpu_lane_id(), first = lane & -width;                                        \
    return __ferry_read_lane(lanes, value, source);                                                \
  }                                                                                                \
  template <class T> __FERRY_DEVICE T name(T value, unsigned by, int width = warpSize) {           \
    return name##_sync(__activemask(), value, by, width);                                          \
  }

__FERRY_SHUFFLE(__shfl, first + (by & (width - 1)))
__FERRY_SHUFFLE(__shfl_up, by <= lane - first ? lane - by : lane)
__FERRY_SHUFFLE(__shfl_down, by < first + width - lane ? lane + by : lane)
__FERRY_SHUFFLE(__shfl_xor, (lane ^ by) < first + width ? lane ^ by : lane)
