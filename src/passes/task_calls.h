// The arguments of the calls with which compilers make tasks.
#pragma once

// Of __kmpc_omp_task_alloc. __kmpc_omp_target_task_alloc has a device after them.
enum {
  TASK_FLAGS_ARGUMENT = 2,
  TASK_SHAREDS_SIZE_ARGUMENT = 4,
  TASK_ENTRY_ARGUMENT,
  TASK_ARGUMENTS
};

// Bits of those flags.
enum { TASK_TIED = 1, TASK_FINAL = 2, TASK_HAS_DESTRUCTORS = 8 };
