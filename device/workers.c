// Each region takes two block barriers: one releases the workers, and one tells that they are done.
#include "device/workers.h"

#include "device/controls.h"
#include "device/sharing.h"

static RegionWrapper *SHARED work; // NULL when the kernel ends
static Context SHARED work_context;
static void **SHARED work_arguments;

KEPT INLINE void __kmpc_barrier_simple_generic(const void *ident, int32_t thread) {
  gpu_sync_block_anywhere();
}

// Returns whether this worker belongs to the region's team.
KEPT INLINE bool __kmpc_kernel_parallel(RegionWrapper **wrapper) {
  *wrapper = work;
  if (!*wrapper || gpu_thread_id(0) >= outermost_team_size(work_context)) return false;
  set_context(work_context);
  return true;
}

// A worker's context means nothing between regions, so there is nothing to restore.
KEPT INLINE void __kmpc_kernel_end_parallel(void) {}

// Each wrapper starts with this. Unlike the two above it is not kept, so what it stores can die.
INLINE void __kmpc_get_shared_variables(void ***arguments) {
  thread_controls[gpu_thread_id(0)] = controls_for_region((Controls){.word = main_controls}).word;
  *arguments = work_arguments;
}

INLINE void workers_serve(void) {
  for (;;) {
    gpu_sync_block_anywhere();
    RegionWrapper *wrapper;
    bool takes_part = __kmpc_kernel_parallel(&wrapper);
    if (!wrapper) return;
    if (takes_part) wrapper(0, gpu_thread_id(0));
    gpu_sync_block_anywhere();
  }
}

// The compiler's array is on the main thread's own stack, which the workers cannot read.
INLINE void workers_run(RegionWrapper *wrapper, Context context, void **arguments, size_t count) {
  size_t size = count * sizeof *arguments;
  void **shared = count ? sharing_push(size) : NULL;
  for (size_t i = 0; i < count; i++) shared[i] = arguments[i];
  work = wrapper;
  work_context = context;
  work_arguments = shared;
  gpu_prepare_team_sync();
  gpu_sync_block_anywhere();
  gpu_sync_block_anywhere();
  if (count) sharing_pop(shared, size);
}

INLINE void workers_dismiss(void) {
  work = NULL;
  gpu_sync_block_anywhere();
}
