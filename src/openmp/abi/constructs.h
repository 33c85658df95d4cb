// Target and data constructs in the form that today's compilers give them.
#pragma once

#include "openmp/abi/arguments.h"
#include "openmp/libomp/libomp.h"

// Version 1 ends after the trip count. Version 3 has the layout of 2, and means that the kernel
// takes a launch environment before its counted parameters.
typedef struct {
  uint32_t version, count;
  void **bases, **begins;
  const int64_t *sizes, *types;
  const char *const *names;
  void *const *mappers;
  uint64_t trip_count;
  uint64_t flags;
  uint32_t teams[3], threads[3];
  uint32_t shared_size;
} KernelArguments;
_Static_assert(offsetof(KernelArguments, flags) == 64 && sizeof(KernelArguments) == 104,
               "the compiler's layout");

enum { NO_TEAMS_CONSTRUCT = -1 };

// Returns 0 if the device ran the region, and otherwise leaves it to the caller's host version.
// `ident` may be NULL.
int constructs_run_kernel(const Ident *ident, int64_t device, int32_t teams, int32_t threads,
                          const void *key, const KernelArguments *given, bool is_nowait);
void constructs_run_data(const Ident *ident, int64_t device, ConstructKind kind, bool is_nowait,
                         const Arguments *arguments);
