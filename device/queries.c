// The omp_* routines that tell device code where it runs.
#include "device/context.h"

INLINE int omp_get_thread_num(void) { return (int)thread_number_of(current_context()); }
INLINE int omp_get_num_threads(void) { return (int)team_size_of(current_context()); }
INLINE int omp_get_thread_limit(void) { return (int)most_team_size(current_context()); }
INLINE int omp_get_num_procs(void) { return (int)gpu_block_size(0); }

INLINE int omp_get_level(void) { return (int)level_of(current_context()); }
INLINE int omp_get_active_level(void) { return outermost_team_size(current_context()) > 1; }
INLINE int omp_in_parallel(void) { return omp_get_active_level(); }

INLINE int omp_get_team_size(int level) {
  if (level < 0 || level > omp_get_level()) return -1;
  return level == 1 ? (int)outermost_team_size(current_context()) : 1;
}

INLINE int omp_get_ancestor_thread_num(int level) {
  if (level < 0 || level > omp_get_level()) return -1;
  return level == 1 && omp_in_parallel() ? (int)gpu_thread_id(0) : 0;
}

INLINE int omp_get_team_num(void) { return (int)gpu_block_id(0); }
INLINE int omp_get_num_teams(void) { return (int)gpu_grid_size(0); }

INLINE int omp_is_initial_device(void) { return 0; }
INLINE int omp_get_device_num(void) { return (int)__omp_rtl_device_environment.device_number; }
INLINE int omp_get_num_devices(void) { return (int)__omp_rtl_device_environment.device_count; }
INLINE int omp_get_initial_device(void) { return omp_get_num_devices(); }

INLINE double omp_get_wtick(void) { return 1 / (double)__omp_rtl_device_environment.clock_hertz; }
INLINE double omp_get_wtime(void) { return (double)gpu_clock() * omp_get_wtick(); }

// A GPU's threads are not bound, and it has no places.
INLINE int omp_get_proc_bind(void) { return 0; }
INLINE int omp_get_num_places(void) { return 0; }
INLINE int omp_get_place_num(void) { return -1; }
INLINE int omp_get_place_num_procs(int place) { return 0; }
INLINE void omp_get_place_proc_ids(int place, int *ids) {}
INLINE int omp_get_partition_num_places(void) { return 0; }
INLINE void omp_get_partition_place_nums(int *places) {}
