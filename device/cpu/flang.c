// flang calls a GPU's device runtime even in code for the CPU device. These are those calls, made
// of libomp's. `ferry fc` merges this file into each source's device code, so the names here stay
// private to Fortran.
//
// A kernel is the code of one team. src/openmp/cpu/host_kernel.c starts the teams.
#include <stddef.h>
#include <stdint.h>

#define INLINE __attribute__((always_inline))

typedef void Region(int32_t *thread, int32_t *zero, void *shared);

void __kmpc_push_num_threads(void *place, int32_t thread, int32_t count);
void __kmpc_push_proc_bind(void *place, int32_t thread, int32_t policy);
void __kmpc_fork_call(void *place, int32_t count, Region *region, ...);

enum { RUNS_USER_CODE = -1 };

INLINE int32_t __kmpc_target_init(const void *kernel, void *launch) { return RUNS_USER_CODE; }
INLINE void __kmpc_target_deinit(void) {}

// flang gathers all that a region shares in one argument.
INLINE void __kmpc_parallel_60(void *place, int32_t thread, int32_t condition, int32_t threads,
                               int32_t binding, Region *region, void *wrapper, void **arguments,
                               int64_t count, int32_t is_strict) {
  if (count > 1) __builtin_trap();
  if (!condition || threads > 0) __kmpc_push_num_threads(place, thread, condition ? threads : 1);
  if (binding >= 0) __kmpc_push_proc_bind(place, thread, binding);
  __kmpc_fork_call(place, 1, region, count ? arguments[0] : NULL);
}
