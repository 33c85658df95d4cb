// Barriers, and the constructs that one thread of a team runs.
#include "device/support/debug.h"

INLINE void team_barrier(Context context) {
  if (!is_in_active_team(context)) return;
  if (context & CONTEXT_WHOLE_BLOCK)
    gpu_sync_block();
  else
    gpu_sync_team(context & CONTEXT_TEAM_SIZE);
}

INLINE void __kmpc_barrier(const void *ident, int32_t id) {
  TRACE();
  team_barrier(current_context());
}

INLINE void __kmpc_flush(const void *ident) { gpu_fence_device(); }

INLINE int32_t __kmpc_masked(const void *ident, int32_t id, int32_t thread) {
  return thread_number_of(current_context()) == (uint32_t)thread;
}
INLINE void __kmpc_end_masked(const void *ident, int32_t id) {}

INLINE int32_t __kmpc_master(const void *ident, int32_t id) { return __kmpc_masked(ident, id, 0); }
INLINE void __kmpc_end_master(const void *ident, int32_t id) {}

INLINE int32_t __kmpc_single(const void *ident, int32_t id) { return __kmpc_masked(ident, id, 0); }
INLINE void __kmpc_end_single(const void *ident, int32_t id) {}
