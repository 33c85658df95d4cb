// MPI's functions, under both names of its profiling interface. MPICH's Fortran bindings call those
// that start with MPI_, and Open MPI's those with PMPI_, so no binding needs wrappers of its own.
#include "observe/check/mpi/call.h"
#include "observe/check/probe/preload.h"

#include <stdio.h>
#include <stdlib.h>

// A library that was opened with RTLD_LOCAL, as Python's are, has its MPI where only it can see.
static MpiCode *find(const char *name, const void *caller) {
  void *code = dlsym(RTLD_NEXT, name);
  Dl_info where;
  void *object =
      !code && dladdr(caller, &where) ? dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (object) code = dlsym(object, name);
  if (code) return (MpiCode *)code;
  fprintf(stderr, "ferry: error: the program calls %s, which none of its libraries has.\n", name);
  abort();
}

__attribute__((noinline)) static int run(MpiCall *call, const char *name,
                                         _Atomic(MpiCode *) *next) {
  if (!*next) *next = find(name, call->caller);
  call->next = *next;
  return checker ? checker->call_mpi(call) : mpi_pass_on(call);
}

#define WRAP(symbol, name, is_large)                                                               \
  EXPORT int symbol(MPI_PARAMETERS) {                                                              \
    static _Atomic(MpiCode *) next;                                                                \
    return run(&(MpiCall){MPI_CALL_##name, is_large, NULL, CALLER, {MPI_ARGUMENTS}}, #symbol,      \
               &next);                                                                             \
  }

#define MANAGER(name, ...) WRAP(MPI_##name, name, false) WRAP(PMPI_##name, name, false)
#define FUNCTION(name, ...)                                                                        \
  MANAGER(name, ) WRAP(MPI_##name##_c, name, true) WRAP(PMPI_##name##_c, name, true)
#include "observe/check/mpi/functions.def"
