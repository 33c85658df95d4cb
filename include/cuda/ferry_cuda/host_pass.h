// The host's compilation reads device functions too, but cannot use <gpuintrin.h>. It
// emits no code for them, so declarations are enough.
#pragma once

#define __FERRY_DECLARE_AXES(query) __device__ unsigned query##_x(), query##_y(), query##_z();
__FERRY_DECLARE_AXES(__gpu_thread_id)
__FERRY_DECLARE_AXES(__gpu_block_id)
__FERRY_DECLARE_AXES(__gpu_num_threads)
__FERRY_DECLARE_AXES(__gpu_num_blocks)

__device__ unsigned __gpu_num_lanes(), __gpu_lane_id();
__device__ unsigned long __gpu_lane_mask(), __gpu_ballot(unsigned long lanes, bool vote);
__device__ unsigned __gpu_shuffle_idx_u32(unsigned long lanes, unsigned lane, unsigned value,
                                          unsigned width);
__device__ void __gpu_sync_lane(unsigned long lanes);

// clang 23 gives the host the GPU's macros, and the built-in functions that go with them.
#if !defined(__NVPTX__) && !defined(__AMDGCN__)
__device__ void __syncthreads(), __nvvm_membar_cta(), __nvvm_membar_gl(), __nvvm_membar_sys();
__device__ unsigned long long __nvvm_read_ptx_sreg_clock64();
#endif
