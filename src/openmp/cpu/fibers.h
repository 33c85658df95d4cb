// A parallel region with more threads than cores, as kernels in CUDA's style have. Each of its
// threads is a fiber, and one of libomp's threads for each core runs its part of them in turns. A
// barrier then costs no system calls. It serves only regions that a pass has found to wait for
// nothing but the constructs here: see HINT_FIBERS.
#pragma once

#include "openmp/cpu/outlined.h"
#include "openmp/cpu/stacks.h"

typedef struct {
  const CpuOutlined *outlined;
  int32_t size;
  CpuStack **stacks; // one for each thread
} CpuFibers;

// Every thread of a parallel region of libomp calls it, and runs its part.
void cpu_fibers_run(const CpuFibers *fibers);

// Whether the caller is a fiber.
bool cpu_fibers_are_running(void);
// The caller's number and the size of its team, as the program sees them, whether it is one or not.
int cpu_fibers_thread_num(void);
int cpu_fibers_num_threads(void);

// Only for fibers. Between the first two, the caller alone combines its values with the region's.
void cpu_fibers_begin_reduction(const Ident *ident, int32_t thread, void *lock);
void cpu_fibers_end_reduction(const Ident *ident, int32_t thread, void *lock);
void cpu_fibers_barrier(void);

extern const CpuImport cpu_fiber_imports[];
