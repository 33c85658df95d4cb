// What the compiler asks of a kernel's grid. Its start and end are written by src/passes/lower.
#include "device/context.h"

DeviceEnvironment CONSTANT __omp_rtl_device_environment;
ExtraEnvironment CONSTANT __ferry_device_environment;

// The link replaces their calls, which are what brings the runtime out of its archive. They are
// weak so that the optimizer concludes nothing from these bodies.
OVERRIDABLE OUT_OF_LINE int32_t __kmpc_target_init(const KernelEnvironment *kernel,
                                                   LaunchEnvironment *launch) {
  gpu_trap();
}

OVERRIDABLE OUT_OF_LINE void __kmpc_target_deinit(void) { gpu_trap(); }

INLINE void __ferry_sync_block(void) { gpu_sync_block(); }

// The compiler only hands it back.
INLINE int32_t __kmpc_global_thread_num(const void *ident) { return 0; }

INLINE uint32_t __kmpc_get_hardware_thread_id_in_block(void) { return gpu_thread_id(0); }
INLINE uint32_t __kmpc_get_hardware_num_threads_in_block(void) { return gpu_block_size(0); }
INLINE uint32_t __kmpc_get_hardware_num_blocks(void) { return gpu_grid_size(0); }
// Unlike omp_get_team_num, this does not count as a question of the program's.
INLINE uint32_t __ferry_team_number(void) { return gpu_block_id(0); }
INLINE uint32_t __kmpc_get_warp_size(void) { return gpu_warp_size(); }
