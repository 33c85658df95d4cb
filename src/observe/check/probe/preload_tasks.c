// libomp's entry points at which a task is submitted, or waits for others.
#include "observe/check/probe/preload.h"

#include <ffi.h>
#include <stdarg.h>

static _Thread_local void *latest_target_task;

EXPORT HostTask *__kmpc_omp_target_task_alloc(const Ident *ident, int32_t thread, int32_t flags,
                                              size_t size, size_t shareds_size,
                                              HostTaskEntry *entry, int64_t device) {
  return latest_target_task = NEXT(__kmpc_omp_target_task_alloc)(ident, thread, flags, size,
                                                                 shareds_size, entry, device);
}

static void *submitting(void *task, const TaskDependences *dependences, const void *caller) {
  bool is_target = task == latest_target_task;
  latest_target_task = NULL;
  return checker ? checker->submitting(task, is_target, dependences, caller) : NULL;
}

static int32_t submitted(void *region, int32_t result) {
  if (region) checker->submitted(region);
  return result;
}

EXPORT int32_t __kmpc_omp_task(const Ident *ident, int32_t thread, HostTask *task) {
  void *region = submitting(task, &(TaskDependences){0}, CALLER);
  return submitted(region, NEXT(__kmpc_omp_task)(ident, thread, task));
}

// No compiler uses the second list.
#define DEPENDENCES int32_t count, Dependence *list, int32_t unaliased_count, Dependence *unaliased
#define PASS_DEPENDENCES count, list, unaliased_count, unaliased

EXPORT int32_t __kmpc_omp_task_with_deps(const Ident *ident, int32_t thread, HostTask *task,
                                         DEPENDENCES) {
  void *region = submitting(task, &(TaskDependences){count, list}, CALLER);
  return submitted(region, NEXT(__kmpc_omp_task_with_deps)(ident, thread, task, PASS_DEPENDENCES));
}

static int32_t waited(WaitKind kind, const void *caller, int32_t result) {
  if (checker) checker->waited(kind, NULL, caller);
  return result;
}

EXPORT int32_t __kmpc_omp_taskwait(const Ident *ident, int32_t thread) {
  return waited(WAIT_CHILDREN, CALLER, NEXT(__kmpc_omp_taskwait)(ident, thread));
}

EXPORT void __kmpc_omp_wait_deps(const Ident *ident, int32_t thread, DEPENDENCES) {
  NEXT(__kmpc_omp_wait_deps)(ident, thread, PASS_DEPENDENCES);
  if (checker) checker->waited(WAIT_DEPENDENCES, &(TaskDependences){count, list}, CALLER);
}

EXPORT void __kmpc_omp_taskwait_deps_51(const Ident *ident, int32_t thread, DEPENDENCES,
                                        int32_t nowait) {
  NEXT(__kmpc_omp_taskwait_deps_51)(ident, thread, PASS_DEPENDENCES, nowait);
  if (checker) checker->waited(WAIT_DEPENDENCES, &(TaskDependences){count, list}, CALLER);
}

EXPORT void __kmpc_end_taskgroup(const Ident *ident, int32_t thread) {
  NEXT(__kmpc_end_taskgroup)(ident, thread);
  waited(WAIT_GROUP, CALLER, 0);
}

EXPORT void __kmpc_barrier(const Ident *ident, int32_t thread) {
  NEXT(__kmpc_barrier)(ident, thread);
  waited(WAIT_BARRIER, CALLER, 0);
}

EXPORT int32_t __kmpc_cancel_barrier(const Ident *ident, int32_t thread) {
  return waited(WAIT_BARRIER, CALLER, NEXT(__kmpc_cancel_barrier)(ident, thread));
}

EXPORT void __kmpc_copyprivate(const Ident *ident, int32_t thread, size_t size, void *data,
                               void *copy, int32_t is_source) {
  NEXT(__kmpc_copyprivate)(ident, thread, size, data, copy, is_source);
  waited(WAIT_BARRIER, CALLER, 0);
}

EXPORT void __kmpc_end_serialized_parallel(const Ident *ident, int32_t thread) {
  NEXT(__kmpc_end_serialized_parallel)(ident, thread);
  waited(WAIT_JOIN, CALLER, 0);
}

// The region's shared variables follow, a word for each.
EXPORT void __kmpc_fork_call(const Ident *ident, int32_t count, Microtask *body, ...) {
  enum { FIXED = 3 };
  unsigned total = FIXED + (unsigned)count;
  void *words[total], *addresses[total];
  ffi_type *types[total];
  words[0] = (void *)ident, words[1] = (void *)(intptr_t)count, words[2] = (void *)body;
  va_list rest;
  va_start(rest, body);
  for (unsigned i = 0; i < total; i++) {
    if (i >= FIXED) words[i] = va_arg(rest, void *);
    addresses[i] = (void *)&words[i];
    types[i] = &ffi_type_pointer;
  }
  va_end(rest);
  ffi_cif signature;
  ffi_prep_cif_var(&signature, FFI_DEFAULT_ABI, FIXED, total, &ffi_type_void, types);
  ffi_call(&signature, (void (*)(void))NEXT(__kmpc_fork_call), NULL, addresses);
  waited(WAIT_JOIN, CALLER, 0);
}
