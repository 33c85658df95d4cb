// The start and end of a kernel.
#include "device/debug.h"
#include "device/sharing.h"
#include "device/tasks.h"
#include "device/workers.h"

Context SHARED thread_contexts[MOST_THREADS];
uint8_t SHARED thread_notes[MOST_THREADS];
DeviceEnvironment CONSTANT __omp_rtl_device_environment;
ExtraEnvironment CONSTANT __ferry_device_environment;
LaunchEnvironment *SHARED launch_environment;

enum { RUNS_PROGRAM = -1 };

static INLINE uint32_t main_thread_id(void) {
  return (gpu_block_size(0) - 1) & ~(gpu_warp_size() - 1);
}

// OpenMPOpt rewrites this constant, after a pass that would have read it in a program with only one
// kernel. The offset is 0 for any aligned address, which that pass does not see and later ones do.
static INLINE const KernelEnvironment *once_settled(const KernelEnvironment *kernel) {
#ifdef __AMDGCN__
  // Alignment is known only of an address in the constant's own space.
  uintptr_t address = (uintptr_t)(const __attribute__((address_space(1))) void *)kernel;
#else
  uintptr_t address = (uintptr_t)kernel;
#endif
  size_t offset = (address * gpu_thread_id(0)) & (_Alignof(KernelEnvironment) / 2);
  return (const KernelEnvironment *)((const char *)kernel + offset);
}

// Threads that get RUNS_PROGRAM run the region's code. The others return from the kernel, or enter
// the state machine that OpenMPOpt has written.
INLINE int32_t __kmpc_target_init(const KernelEnvironment *kernel, LaunchEnvironment *launch) {
  kernel = once_settled(kernel);
  Context context = !(kernel->mode & MODE_SPMD)   ? CONTEXT_GENERIC
                    : kernel->mode & MODE_GENERIC ? CONTEXT_SPMDIZED
                                                  : 0;
  if (kernel->reduction_record_size) {
    context |= CONTEXT_REDUCES;
    launch_environment = launch; // by every thread, so that none has to wait for it
  }
  set_context(context | CONTEXT_IS_SET);
  set_notes(0);
  sharing_start();
  uint32_t thread = gpu_thread_id(0);
  task_holdings[thread] = 0;

  if (!(context & CONTEXT_GENERIC) || thread == main_thread_id()) {
    TRACE();
    controls_put(context, (Controls){0});
    return RUNS_PROGRAM;
  }
  if (kernel->use_state_machine && thread < worker_count()) workers_serve();
  return (int32_t)thread;
}

INLINE void __kmpc_target_deinit(void) {
  TRACE();
  if (current_context() & CONTEXT_GENERIC) workers_dismiss();
}

INLINE Context __kmpc_global_thread_num(const void *ident) { return current_context(); }

INLINE int8_t __kmpc_is_spmd_exec_mode(void) { return !(current_context() & CONTEXT_GENERIC); }
KEPT INLINE uint32_t __kmpc_get_hardware_thread_id_in_block(void) { return gpu_thread_id(0); }
KEPT INLINE uint32_t __kmpc_get_warp_size(void) { return gpu_warp_size(); }
INLINE uint32_t __kmpc_get_hardware_num_blocks(void) { return gpu_grid_size(0); }

KEPT INLINE uint32_t __kmpc_get_hardware_num_threads_in_block(void) {
  set_notes(current_notes() | NOTE_ASKED_BLOCK_SIZE);
  return gpu_block_size(0);
}
