// The control variables that libomp keeps for a task, and that a routine can set.
#pragma once

#include <stdint.h>

typedef struct {
  int threads, is_dynamic, active_levels, default_device;
  int schedule, chunk;
  uintptr_t allocator;
} CpuControls;

// Those of the calling thread's task.
CpuControls cpu_controls_read(void);
// Gives the calling thread's task these.
void cpu_controls_write(const CpuControls *wanted);
