#include "omp/host_runtime.h"

#include "base/library.h"
#include "base/linker.h"
#include "omp/fork.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void (*complain)(Error *);
static pthread_key_t thread_end;
static atomic_bool expects_nowait, has_helpers;
static bool has_lost_helpers; // in a child
static int exit_status = -1;

// libomp stops its helpers when any initial thread ends, and has none after a fork. It would still
// hand them the next nowait construct, and crash. From now on those are ordinary tasks.
static void give_up_helpers(void) {
  if (atomic_exchange(&has_helpers, false)) kmp_set_defaults("LIBOMP_USE_HIDDEN_HELPER_TASK=0");
}

static void end_thread(void *unused) { give_up_helpers(); }

static void begin_child(void) {
  has_lost_helpers |= has_helpers;
  give_up_helpers();
}

static void note_status(int status, void *unused) { exit_status = status & UINT8_MAX; }

// libomp's own handler, which makes it read its settings again, runs first.
static void watch_forks(void) {
  pthread_atfork(NULL, NULL, begin_child);
  on_exit(note_status, NULL);
}

void host_runtime_note_nowait(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  if (!has_helpers) has_helpers = true;
}

void host_runtime_look_for_nowait(const void *address) {
  if (library_imports(address, "__kmpc_omp_target_task_alloc")) expects_nowait = true;
}

bool host_runtime_expects_nowait(void) { return expects_nowait; }

// Keys are destroyed in the order of their making, so end_thread runs before libomp's.
void host_runtime_load(void (*warn)(Error *)) {
  complain = warn;
  pthread_key_create(&thread_end, end_thread);
  fork_guard_targets();
}

// libomp would wait at its end for the helpers that stayed with the parent.
void host_runtime_unload(void) {
  if (!has_lost_helpers || exit_status < 0) return;
  fflush(NULL);
  _exit(exit_status);
}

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
  fork_guard_targets();
  check_rivals();
}

OffloadPolicy host_runtime_policy(void) {
  static atomic_bool is_started;
  static _Thread_local bool is_known;
  if (UNLIKELY(!is_known)) {
    is_known = true;
    linker_once(&is_started, start, NULL);
    if (omp_get_thread_num() == 0) pthread_setspecific(thread_end, &thread_end);
  }
  return __kmpc_get_target_offload();
}
