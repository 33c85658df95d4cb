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

static inline const char *site_of(const Ident *ident) { return ident ? ident->source : NULL; }

static const Ident nowhere = {.source = ";unknown;unknown;0;0;;"};

// The start of libomp's kmp_task_t.
typedef struct HostTask {
  void *shareds;
  int32_t (*entry)(int32_t thread, struct HostTask *task);
  int32_t part;
  void *compiler_data[2];
} HostTask;

enum { TASK_TIED = 1 };

// libomp's kmp_depend_info_t. An omp_depend_t points at an array of these, whose length is the
// `address` of the element before the first.
typedef struct {
  intptr_t address;
  size_t length;
  uint8_t flags;
} Dependence;

typedef enum { OFFLOAD_DISABLED, OFFLOAD_DEFAULT, OFFLOAD_MANDATORY } OffloadPolicy;

int omp_get_cancellation(void);
int omp_get_max_task_priority(void);
int omp_get_level(void);
int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_teams_thread_limit(void);
int omp_get_num_procs(void);
int omp_get_default_device(void);
void omp_set_default_device(int device);
int omp_get_max_threads(void);
void omp_set_num_threads(int threads);
int omp_get_dynamic(void);
void omp_set_dynamic(int is_dynamic);
int omp_get_max_active_levels(void);
void omp_set_max_active_levels(int levels);
void omp_get_schedule(int *kind, int *chunk);
void omp_set_schedule(int kind, int chunk);
uintptr_t omp_get_default_allocator(void);
void omp_set_default_allocator(uintptr_t allocator);
uintptr_t omp_init_allocator(uintptr_t space, int trait_count, const void *traits);
void kmp_set_defaults(const char *settings);

OffloadPolicy __kmpc_get_target_offload(void);
int32_t __kmpc_global_thread_num(const Ident *ident);
void __kmpc_push_num_teams(const Ident *ident, int32_t thread, int32_t teams, int32_t threads);
void __kmpc_fork_teams(const Ident *ident, int32_t count, void (*team)(void), ...);
HostTask *__kmpc_omp_task_alloc(const Ident *ident, int32_t thread, int32_t flags, size_t task_size,
                                size_t shareds_size, int32_t (*entry)(int32_t, HostTask *));
void __kmpc_omp_task_begin_if0(const Ident *ident, int32_t thread, HostTask *task);
void __kmpc_omp_task_complete_if0(const Ident *ident, int32_t thread, HostTask *task);
HostTask *__kmpc_omp_target_task_alloc(const Ident *ident, int32_t thread, int32_t flags,
                                       size_t task_size, size_t shareds_size,
                                       int32_t (*entry)(int32_t, HostTask *), int64_t device);
int32_t __kmpc_omp_task_with_deps(const Ident *ident, int32_t thread, HostTask *task, int32_t count,
                                  Dependence *dependences, int32_t unaliased_count,
                                  Dependence *unaliased);

void __kmpc_omp_wait_deps(const Ident *ident, int32_t thread, int32_t count,
                          Dependence *dependences, int32_t unaliased_count, Dependence *unaliased);
int __kmpc_pause_resource(int kind);

// From libomp 16 on.
__attribute__((weak)) bool __kmpc_omp_has_task_team(int32_t thread);
__attribute__((weak)) void **__kmpc_omp_get_target_async_handle_ptr(int32_t thread);
// From later releases.
__attribute__((weak)) void __kmpc_set_thread_limit(const Ident *ident, int32_t thread,
                                                   int32_t limit);
__attribute__((weak)) uintptr_t omp_get_device_memspace(int device, uintptr_t space);
