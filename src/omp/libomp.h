// What Ferry calls in libomp, which provides host threads, tasks and the control variables.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// libomp's ident_t.
typedef struct {
  int32_t reserved, flags, more_reserved, source_length;
  const char *source;
} Ident;

// The start of libomp's kmp_task_t.
typedef struct HostTask {
  void *shareds;
  int32_t (*entry)(int32_t thread, struct HostTask *task);
  int32_t part;
  void *compiler_data[2];
} HostTask;

// libomp's kmp_depend_info_t. An omp_depend_t points at an array of these, whose length is the
// `address` of the element before the first.
typedef struct {
  intptr_t address;
  size_t length;
  uint8_t flags;
} Dependence;

typedef enum { OFFLOAD_DISABLED, OFFLOAD_DEFAULT, OFFLOAD_MANDATORY } OffloadPolicy;

int omp_get_default_device(void);
int omp_get_level(void);

OffloadPolicy __kmpc_get_target_offload(void);
int32_t __kmpc_global_thread_num(const Ident *ident);
HostTask *__kmpc_omp_target_task_alloc(const Ident *ident, int32_t thread, int32_t flags,
                                       size_t task_size, size_t shareds_size,
                                       int32_t (*entry)(int32_t, HostTask *), int64_t device);
int32_t __kmpc_omp_task_with_deps(const Ident *ident, int32_t thread, HostTask *task, int32_t count,
                                  Dependence *dependences, int32_t unaliased_count,
                                  Dependence *unaliased);

// From libomp 16 on.
__attribute__((weak)) bool __kmpc_omp_has_task_team(int32_t thread);
__attribute__((weak)) void **__kmpc_omp_get_target_async_handle_ptr(int32_t thread);
