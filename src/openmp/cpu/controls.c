#include "openmp/cpu/controls.h"

#include "openmp/libomp/libomp.h"

CpuControls cpu_controls_read(void) {
  CpuControls now = {omp_get_max_threads(), omp_get_dynamic(), omp_get_max_active_levels(),
                     omp_get_default_device(), .allocator = omp_get_default_allocator()};
  omp_get_schedule(&now.schedule, &now.chunk);
  return now;
}

// Only what differs: setting the number of threads can make libomp dismiss some.
void cpu_controls_write(const CpuControls *wanted) {
  const CpuControls now = cpu_controls_read();
  if (now.threads != wanted->threads) omp_set_num_threads(wanted->threads);
  if (now.is_dynamic != wanted->is_dynamic) omp_set_dynamic(wanted->is_dynamic);
  if (now.active_levels != wanted->active_levels) omp_set_max_active_levels(wanted->active_levels);
  if (now.default_device != wanted->default_device) omp_set_default_device(wanted->default_device);
  if (now.allocator != wanted->allocator) omp_set_default_allocator(wanted->allocator);
  if (now.schedule != wanted->schedule || now.chunk != wanted->chunk)
    omp_set_schedule(wanted->schedule, wanted->chunk);
}
