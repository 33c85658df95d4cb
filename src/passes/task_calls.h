// The arguments of the calls with which compilers make tasks.
#pragma once

// Of __kmpc_omp_task_alloc. __kmpc_omp_target_task_alloc has a device after them.
enum { TASK_FLAGS_ARGUMENT = 2, TASK_ENTRY_ARGUMENT = 5, TASK_ARGUMENTS };
