#include "openmp/cpu/reductions.h"

#include "openmp/cpu/fibers.h"

enum { COMBINE_NOW = 1 };

// A teams reduction makes the same calls as any other, but outside every parallel region.
static bool is_across_teams(void) {
  return cpu_team.count > 1 && omp_get_level() == cpu_team.hidden_levels;
}

// Each party combines its own values under the lock. These return false if libomp has to reduce.
static bool begin(const Ident *ident, int32_t thread, void *lock) {
  if (cpu_fibers_are_running())
    cpu_fibers_begin_reduction(ident, thread, lock);
  else if (is_across_teams())
    __kmpc_critical(ident, thread, lock);
  else
    return false;
  return true;
}

static bool end(const Ident *ident, int32_t thread, void *lock) {
  if (cpu_fibers_are_running())
    cpu_fibers_end_reduction(ident, thread, lock);
  else if (is_across_teams())
    __kmpc_end_critical(ident, thread, lock);
  else
    return false;
  return true;
}

static int32_t reduce(const Ident *ident, int32_t thread, int32_t count, size_t size, void *values,
                      void *combine, void *lock) {
  if (begin(ident, thread, lock)) return COMBINE_NOW;
  return __kmpc_reduce(ident, thread, count, size, values, combine, lock);
}

static int32_t reduce_nowait(const Ident *ident, int32_t thread, int32_t count, size_t size,
                             void *values, void *combine, void *lock) {
  if (begin(ident, thread, lock)) return COMBINE_NOW;
  return __kmpc_reduce_nowait(ident, thread, count, size, values, combine, lock);
}

static void end_reduce(const Ident *ident, int32_t thread, void *lock) {
  if (!end(ident, thread, lock)) __kmpc_end_reduce(ident, thread, lock);
  if (cpu_fibers_are_running()) cpu_fibers_barrier();
}

static void end_reduce_nowait(const Ident *ident, int32_t thread, void *lock) {
  if (!end(ident, thread, lock)) __kmpc_end_reduce_nowait(ident, thread, lock);
}

const CpuImport cpu_reduction_imports[] = {
    CPU_IMPORT(__kmpc_reduce, reduce),
    CPU_IMPORT(__kmpc_reduce_nowait, reduce_nowait),
    CPU_IMPORT(__kmpc_end_reduce, end_reduce),
    CPU_IMPORT(__kmpc_end_reduce_nowait, end_reduce_nowait),
    {0},
};
