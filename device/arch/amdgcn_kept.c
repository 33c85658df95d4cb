// The functions that are marked KEPT. The link drops nothing before OpenMPOpt has run, but it would
// empty a function that nothing calls or points to. This list goes with what is unused, afterwards.
#include "device/workers.h"

void __kmpc_barrier_simple_spmd(const void *ident, int32_t thread);
void __kmpc_barrier_simple_generic(const void *ident, int32_t thread);
bool __kmpc_kernel_parallel(RegionWrapper **wrapper);
void __kmpc_kernel_end_parallel(void);
uint32_t __kmpc_get_hardware_thread_id_in_block(void);
uint32_t __kmpc_get_hardware_num_threads_in_block(void);
uint32_t __kmpc_get_warp_size(void);

const void *const __ferry_kept_functions[] = {
    __kmpc_barrier_simple_spmd,
    __kmpc_barrier_simple_generic,
    __kmpc_kernel_parallel,
    __kmpc_kernel_end_parallel,
    __kmpc_get_hardware_thread_id_in_block,
    __kmpc_get_hardware_num_threads_in_block,
    __kmpc_get_warp_size,
};
