#include "openmp/nowait.h"

#include "base/clock.h"
#include "openmp/libomp/firstprivate.h"
#include "openmp/libomp/helpers.h"

#include <dlfcn.h>

// Handing a task back to libomp and being polled costs several microseconds, which a chain of short
// kernels would pay at each link. So a construct first gets this long to finish where it is.
enum { PATIENCE_NANOSECONDS = 40000 };

static bool libomp_can_poll;

// libomp looks for the function once, when it starts. If Ferry came by dlopen it may have started
// already and would call NULL. Only a library loaded with the program is global at this point.
void nowait_start(const char *poll_symbol) {
  void *program = dlopen(NULL, RTLD_LAZY);
  libomp_can_poll = program && dlsym(program, poll_symbol) && __kmpc_omp_has_task_team &&
                    __kmpc_omp_get_target_async_handle_ptr;
}

// With no task team nobody would poll. A team of one thread may have one, but libomp takes that
// team's tasks to be over when they return, so taskwait would not wait. Its helpers are a team too.
// A final task is to finish in place: see passes/cpu/target_in_reduction.c and
// passes/host/nowait_firstprivate.c.
static void **free_task_handle(void) {
  if (!libomp_can_poll || omp_get_num_threads() == 1 || omp_in_final() || firstprivate_is_lent())
    return NULL;
  int32_t thread = __kmpc_global_thread_num(NULL);
  if (!__kmpc_omp_has_task_team(thread)) return NULL;
  void **handle = __kmpc_omp_get_target_async_handle_ptr(thread);
  return handle && !*handle ? handle : NULL;
}

static bool becomes_ready_soon(Construct *construct) {
  uint64_t start = clock_now();
  while (!construct_is_ready(construct))
    if (clock_now() - start > PATIENCE_NANOSECONDS) return false;
  return true;
}

Error *nowait_finish(Construct *construct) {
  helpers_note_use();
  TRY(construct_start_held(construct));
  void **handle = free_task_handle();
  if (!handle || becomes_ready_soon(construct)) return construct_finish(construct);
  construct_detach(construct);
  *handle = construct;
  return NULL;
}

Error *nowait_poll(void **handle) {
  Construct *construct = *handle;
  if (!construct || !becomes_ready_soon(construct)) return NULL;
  *handle = NULL;
  return construct_finish(construct);
}
