#include "openmp/libomp/tasks.h"

#include "openmp/libomp/helpers.h"

#include <string.h>

void task_defer(int32_t (*body)(int32_t thread, HostTask *task), const void *data, size_t size,
                Dependences dependences) {
  int32_t thread = __kmpc_global_thread_num(&nowhere);
  HostTask *task = helpers_make_task(&nowhere, thread, TASK_TIED, sizeof *task, size, body, -1);
  memcpy(task->shareds, data, size);
  __kmpc_omp_task_with_deps(&nowhere, thread, task, dependences.count, dependences.items, 0, NULL);
}

void task_await(Dependences dependences) {
  if (dependences.count <= 0) return;
  __kmpc_omp_wait_deps(&nowhere, __kmpc_global_thread_num(&nowhere), dependences.count,
                       dependences.items, 0, NULL);
}
