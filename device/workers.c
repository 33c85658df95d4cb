// Each region takes two block barriers: one releases the workers, and one tells that they are done.
#include "device/workers.h"

#include "device/memory/sharing.h"

static Region *SHARED work; // NULL when the kernel ends
static Context SHARED work_context;
static void *SHARED work_captures;

static INLINE void serve(void) {
  for (;;) {
    gpu_sync_block_anywhere();
    if (!work) return;
    set_context(work_context);
    if (gpu_thread_id(0) < outermost_team_size(work_context)) work(work_captures);
    gpu_sync_block_anywhere();
  }
}

// Returns true to the main thread at once, and false to the others when the kernel ends.
INLINE bool __ferry_start_workers(void) {
  uint32_t main_thread = (gpu_block_size(0) - 1) & ~(gpu_warp_size() - 1);
  if (gpu_thread_id(0) == main_thread) return true;
  if (gpu_thread_id(0) < worker_count()) serve();
  return false;
}

INLINE void __ferry_dismiss_workers(void) {
  work = NULL;
  gpu_sync_block_anywhere();
}

// The captures are on the main thread's own stack, which the workers cannot read.
INLINE void workers_run(Region *region, const void *captures, size_t size, Context context) {
  void *reachable = __builtin_memcpy(sharing_push(size), captures, size);
  work = region;
  work_context = context;
  work_captures = reachable;
  gpu_prepare_team_sync();
  gpu_sync_block_anywhere();
  gpu_sync_block_anywhere();
  sharing_pop(reachable, size);
}
