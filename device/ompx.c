// ompx.h and dynamic shared memory: the hardware's own view, which is all that a bare kernel has.
#include "device/primitives.h"

INLINE int ompx_thread_id(int dimension) { return (int)gpu_thread_id(dimension); }
INLINE int ompx_block_dim(int dimension) { return (int)gpu_block_size(dimension); }
INLINE int ompx_block_id(int dimension) { return (int)gpu_block_id(dimension); }
INLINE int ompx_grid_dim(int dimension) { return (int)gpu_grid_size(dimension); }

// A barrier orders the block's memory whatever `ordering` asks for.
INLINE void ompx_sync_block(int ordering) { gpu_sync_block(); }
INLINE void ompx_sync_block_acq_rel(void) { gpu_sync_block(); }
INLINE void ompx_sync_block_divergent(int ordering) { gpu_sync_block_anywhere(); }

INLINE LaneMask ompx_ballot_sync(LaneMask lanes, int is_set) { return gpu_ballot(lanes, is_set); }

// clang 19's header passes -1 for a whole warp.
static INLINE uint32_t shuffle_word(LaneMask lanes, uint32_t value, unsigned distance, int width) {
  uint32_t warp = gpu_warp_size();
  return gpu_shuffle_down(lanes, value, distance, (uint32_t)width - 1 < warp ? width : warp);
}

#define SHUFFLE(suffix, Value)                                                                     \
  INLINE Value ompx_shfl_down_sync_##suffix(LaneMask lanes, Value value, unsigned distance,        \
                                            int width) {                                           \
    union {                                                                                        \
      Value value;                                                                                 \
      uint32_t words[sizeof(Value) / sizeof(uint32_t)];                                            \
    } both = {value};                                                                              \
    for (size_t i = 0; i < sizeof(Value) / sizeof(uint32_t); i++)                                  \
      both.words[i] = shuffle_word(lanes, both.words[i], distance, width);                         \
    return both.value;                                                                             \
  }

SHUFFLE(i, int)
SHUFFLE(f, float)
SHUFFLE(l, long)
SHUFFLE(d, double)

INLINE void *llvm_omp_target_dynamic_shared_alloc(void) { return gpu_dynamic_shared(); }
INLINE void *llvm_omp_get_dynamic_shared(void) { return gpu_dynamic_shared(); }
INLINE void *__kmpc_get_dynamic_shared(void) { return gpu_dynamic_shared(); }
