#include "openmp/libomp/host_runtime.h"

#include "openmp/libomp/helpers.h"
#include "platform/fork.h"
#include "platform/library.h"
#include "platform/linker.h"
#include "platform/sanitizer.h"

#include <stdatomic.h>
#include <stdlib.h>

static void (*complain)(Error *);

// libomp loses some of its own records of teams. And from a thread's pool it hands out the memory
// of tasks that other threads have run, in an order that the thread sanitizer does not see.
static void *allocate_excused(size_t size) {
  enum { POOL_SIZE = 1 * MIB };
  void *block = malloc(size);
  if (block) sanitizer_excuse_block(block);
  if (block && size == POOL_SIZE) sanitizer_excuse_races(block, size);
  return block;
}

void host_runtime_load(void (*warn)(Error *)) {
  complain = warn;
  helpers_load();
  error_free(library_redirect_at((void *)__kmpc_get_target_offload, "__register_atfork",
                                 (void (*)(void))fork_adopt_libomp));
  if (sanitizer_looks_for_leaks() || sanitizer_watches_threads())
    error_free(library_redirect_at((void *)__kmpc_get_target_offload, "malloc",
                                   (void (*)(void))allocate_excused));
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
