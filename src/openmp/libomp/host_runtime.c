#include "openmp/libomp/host_runtime.h"

#include "openmp/libomp/helpers.h"
#include "platform/fork.h"
#include "platform/library.h"
#include "platform/linker.h"

#include <stdatomic.h>

static void (*complain)(Error *);

void host_runtime_load(void (*warn)(Error *)) {
  complain = warn;
  helpers_load();
  error_free(library_redirect_at((void *)__kmpc_get_target_offload, "__register_atfork",
                                 (void (*)(void))fork_adopt_libomp));
}

void host_runtime_unload(void) { helpers_unload(); }
void host_runtime_look_for_nowait(const void *address) { helpers_watch_binary(address); }

static void check_rivals(void) {
  if (library_containing((void *)omp_get_default_device) ==
      library_containing((void *)__kmpc_get_target_offload))
    return;
  complain(error_advise(error_new(ERROR_INVALID, "the omp_ routines are another OpenMP runtime's, "
                                                 "and know nothing of the program's threads"),
                        "link without libgomp: LLVM's libomp serves code from gcc too"));
}

// libomp opens libraries under its own lock while it starts.
static void start(void *unused) {
  __kmpc_get_target_offload();
  check_rivals();
}

OffloadPolicy host_runtime_policy(void) {
  static atomic_bool is_started;
  static _Thread_local bool is_known;
  if (UNLIKELY(!is_known)) {
    is_known = true;
    linker_once(&is_started, start, NULL);
    if (omp_get_thread_num() == 0) helpers_watch_thread();
  }
  return __kmpc_get_target_offload();
}
