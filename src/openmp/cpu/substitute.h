// Lets the checker run a CPU device's kernels in its own way, with its own teams and threads.
#pragma once

#include "backend/backend.h"
#include "openmp/cpu/team.h"

// What a construct and the device's settings say about a kernel's teams. 0 stands for nothing.
typedef struct {
  int32_t teams, thread_limit;
  uint64_t trip_count;
  bool is_one_team; // the kernel is the code of each team, as flang's is, and starts none itself
} CpuGrid;

typedef struct {
  // On the thread that meets the construct. `run` gets the result, and may be on another.
  void *(*prepare)(void);
  void (*run)(void *prepared, const CpuGrid *grid, const KernelCall *call);
  // Lists of imports, in place of those for Ferry's own teams. NULL ends them.
  const CpuImport *const *imports;
} CpuSubstitute;
