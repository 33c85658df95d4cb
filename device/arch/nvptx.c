// The primitives on NVIDIA GPUs, from sm_70 on. The driver supplies malloc and free.
#include "device/primitives.h"

// Barriers are scarce: a kernel that names a higher one fits fewer blocks on a multiprocessor.
enum { WARP_SIZE = 32, BLOCK_BARRIER = 0, TEAM_BARRIER = 1 };

#define READ_DIMENSION(name, dimension)                                                            \
  (uint32_t)((dimension) == 0   ? __nvvm_read_ptx_sreg_##name##_x()                                \
             : (dimension) == 1 ? __nvvm_read_ptx_sreg_##name##_y()                                \
                                : __nvvm_read_ptx_sreg_##name##_z())

INLINE uint32_t gpu_thread_id(int dimension) { return READ_DIMENSION(tid, dimension); }
INLINE uint32_t gpu_block_size(int dimension) { return READ_DIMENSION(ntid, dimension); }
INLINE uint32_t gpu_block_id(int dimension) { return READ_DIMENSION(ctaid, dimension); }
INLINE uint32_t gpu_grid_size(int dimension) { return READ_DIMENSION(nctaid, dimension); }

// By their own names, since a builtin is absent from clang 18, or refused in code for no particular
// GPU. See passes/releases/absent_intrinsics.c.
uint32_t read_active_lanes(void) __asm__("llvm.nvvm.activemask");
uint64_t read_timer(void) __asm__("llvm.nvvm.read.ptx.sreg.globaltimer");
void sleep_nanoseconds(uint32_t count) __asm__("llvm.nvvm.nanosleep");

INLINE uint32_t gpu_warp_size(void) { return WARP_SIZE; }
INLINE uint32_t gpu_lane_id(void) { return (uint32_t)__nvvm_read_ptx_sreg_laneid(); }
INLINE LaneMask gpu_active_lanes(void) { return read_active_lanes(); }
INLINE void gpu_sync_lanes(LaneMask lanes) { __nvvm_bar_warp_sync((uint32_t)lanes); }

INLINE uint32_t gpu_shuffle_down(LaneMask lanes, uint32_t value, uint32_t distance,
                                 uint32_t width) {
  uint32_t segments = (WARP_SIZE - width) << 8 | (WARP_SIZE - 1);
  return (uint32_t)__nvvm_shfl_sync_down_i32((uint32_t)lanes, (int)value, (int)distance,
                                             (int)segments);
}

INLINE LaneMask gpu_ballot(LaneMask lanes, bool is_set) {
  return (uint32_t)__nvvm_vote_ballot_sync((uint32_t)lanes, is_set);
}

INLINE bool gpu_lanes_are_independent(void) { return true; }

INLINE void gpu_pause(void) { sleep_nanoseconds(32); }

INLINE void gpu_sync_block(void) { __syncthreads(); }
INLINE void gpu_sync_block_anywhere(void) { __nvvm_barrier_sync(BLOCK_BARRIER); }

static uint32_t SHARED arrived;
static volatile uint32_t SHARED passed; // waiters spin on it

INLINE void gpu_prepare_team_sync(void) {
  arrived = 0;
  passed = 0;
}

// A hardware barrier waits for whole warps, and the idle lanes of a partial one never come.
static INLINE void sync_by_counting(uint32_t count) {
  uint32_t round = passed;
  gpu_fence_block();
  if (gpu_count_around((uint32_t *)&arrived, count - 1) == count - 1) {
    gpu_fence_block();
    passed = round + 1;
  }
  while (passed == round) gpu_pause();
  gpu_fence_block();
}

INLINE void gpu_sync_team(uint32_t count) {
  if (count % WARP_SIZE == 0)
    __nvvm_barrier_sync_cnt(TEAM_BARRIER, count);
  else
    sync_by_counting(count);
}

INLINE void gpu_fence_block(void) { __nvvm_membar_cta(); }
INLINE void gpu_fence_device(void) { __nvvm_membar_gl(); }
INLINE void gpu_fence_system(void) { __nvvm_membar_sys(); }

// A weaker fence would do, but clang gives the scoped ones the whole system's scope, which is slow.
INLINE void gpu_hand_over(void) { gpu_fence_device(); }

INLINE uint32_t gpu_count_around(uint32_t *counter, uint32_t last) {
  return __nvvm_atom_inc_gen_ui(counter, last);
}

extern _Alignas(16) char DECLARED_SHARED __ferry_dynamic_shared[];
INLINE void *gpu_dynamic_shared(void) { return (char *)__ferry_dynamic_shared; }

INLINE uint64_t gpu_clock(void) { return read_timer(); }

INLINE _Noreturn void gpu_trap(void) { __builtin_trap(); }
