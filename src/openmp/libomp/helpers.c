#include "openmp/libomp/helpers.h"

#include "base/vector.h"
#include "platform/fork.h"
#include "platform/library.h"
#include "platform/lock.h"
#include "wire/queueing.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool are_expected, are_in_use, are_given_up, have_stopped, is_process_ending;
static atomic_size_t unfinished_tasks; // of those made before the helpers were given up
static bool are_lost;                  // in a child
static int exit_status = -1;

// Keeps the helpers from starting while libomp ends a thread. It guards the next two.
static Lock lock = LOCK(LIBOMP_HELPERS);
static VECTOR(void *) postponed; // threads that have ended, and that libomp has not been told of
static bool is_telling_libomp;

static void (*end_in_libomp)(void *thread);
static pthread_key_t thread_end;

// Not sooner: libomp's taskwait then no longer waits for the helpers' tasks.
static void note_stop(void) {
  kmp_set_defaults("LIBOMP_USE_HIDDEN_HELPER_TASK=0");
  are_given_up = have_stopped = true;
}

static void begin_child(void) {
  postponed.count = unfinished_tasks = 0;
  is_telling_libomp = false;
  are_lost |= !have_stopped;
  note_stop();
}

static void note_status(int status, void *unused) { exit_status = status & UINT8_MAX; }

// libomp's own handler for forks runs first.
void helpers_note_use(void) {
  if (are_in_use) return;
  HOLD(&lock);
  fork_reset_in_child(begin_child);
  if (!atomic_exchange(&are_in_use, true)) on_exit(note_status, NULL);
}

// The task's own entry lies between its private and its shared variables.
static HostTaskEntry **own_entry(HostTask *task) { return (HostTaskEntry **)task->shareds - 1; }

static int32_t run_task(int32_t thread, HostTask *task) {
  int32_t result = (*own_entry(task))(thread, task);
  unfinished_tasks--;
  return result;
}

// The count rises before the look at are_given_up, and end_thread does the two the other way round.
HostTask *helpers_make_task(const Ident *ident, int32_t thread, int32_t flags, size_t task_size,
                            size_t shareds_size, HostTaskEntry *entry, int64_t device) {
  helpers_note_use();
  unfinished_tasks++;
  if (are_given_up) {
    unfinished_tasks--;
    if (!have_stopped)
      return __kmpc_omp_task_alloc(ident, thread, flags, task_size, shareds_size, entry);
    return __kmpc_omp_target_task_alloc(ident, thread, flags, task_size, shareds_size, entry,
                                        device);
  }
  size_t larger = align_up(task_size, sizeof entry) + sizeof entry;
  HostTask *task = __kmpc_omp_target_task_alloc(ident, thread, flags, larger, MAX(shareds_size, 1),
                                                run_task, device);
  *own_entry(task) = entry;
  return task;
}

// The helpers come to end_thread too when they stop, so the lock is not held meanwhile.
static void end_postponed(void) {
  is_telling_libomp = true;
  while (postponed.count) {
    void *ended = postponed.items[--postponed.count];
    lock_release(&lock);
    end_in_libomp(ended);
    lock_take(&lock);
    if (!have_stopped) note_stop();
  }
  is_telling_libomp = false;
}

// Takes the place of libomp's destructor for a thread, whose number plus 1 is `thread`. A task that
// waits for a dependence would be handed to the helpers after they had stopped. Waiting for it here
// could deadlock, so libomp is told when a later thread ends.
static void end_thread(void *thread) {
  if (is_process_ending || have_stopped) {
    end_in_libomp(thread);
    return;
  }
  if (unfinished_tasks) __kmpc_omp_taskwait(&nowhere, (int32_t)(intptr_t)thread - 1);
  HOLD(&lock);
  if (!are_in_use) {
    end_in_libomp(thread);
    return;
  }
  are_given_up = true;
  error_free(VECTOR_PUSH(&postponed, thread));
  if (!unfinished_tasks && !is_telling_libomp) end_postponed();
}

static int create_key_for_libomp(pthread_key_t *key, void (*destructor)(void *)) {
  bool is_for_threads = destructor && (!end_in_libomp || end_in_libomp == destructor);
  if (is_for_threads) end_in_libomp = destructor;
  return pthread_key_create(key, is_for_threads ? end_thread : destructor);
}

// For a libomp that had started before Ferry was loaded.
static void end_thread_beside_libomp(void *unused) {
  HOLD(&lock);
  if (!are_in_use) return;
  are_given_up = true;
  if (!unfinished_tasks && !have_stopped) note_stop();
}

void helpers_watch_thread(void) {
  if (!end_in_libomp) pthread_setspecific(thread_end, &thread_end);
}

void helpers_load(void) {
  pthread_key_create(&thread_end, end_thread_beside_libomp);
  error_free(library_redirect_at((void *)__kmpc_get_target_offload, "pthread_key_create",
                                 (void (*)(void))create_key_for_libomp));
}

// libomp would wait at its end for the helpers that stayed with the parent.
void helpers_unload(void) {
  is_process_ending = true;
  if (!are_lost || exit_status < 0) return;
  fflush(NULL);
  _exit(exit_status);
}

void helpers_watch_binary(const void *address) {
  static const char name[] = "__kmpc_omp_target_task_alloc";
  // Ferry's passes leave this call in the place of that one.
  if (library_imports(address, MAKE_LINK_SYMBOL)) are_expected = true;
  if (!library_imports(address, name)) return;
  are_expected = true;
  error_free(library_redirect_at(address, name, (void (*)(void))helpers_make_task));
}

bool helpers_are_expected(void) { return are_expected; }
