#include "observe/check/mpi/library.h"

#include "observe/check/records/state.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

MpiLibrary mpi;

static void *find(void *first, void *second, const char *name) {
  return dlsym(first, name) ?: dlsym(second, name);
}

// The executable has the real copy of a variable that it refers to. A library that Python has
// opened is not among the global ones.
static void *variable(void *library, const char *name) { return find(RTLD_DEFAULT, library, name); }

static bool read_constants(void *library, MpiLibrary *found) {
  void *byte_type = variable(library, "ompi_mpi_byte");
  void *self = variable(library, "ompi_mpi_comm_self");
  if (byte_type && self)
    *found = (MpiLibrary){sizeof(void *),     24,
                          .in_place = 1,      .no_status = 0,
                          (MpiWord)byte_type, (MpiWord)self,
                          .no_process = -2,   .cartesian = 1,
                          .graph = 2};
  else if (find(library, RTLD_DEFAULT, "MPIR_Dup_fn"))
    *found = (MpiLibrary){sizeof(int), 20,         .in_place = UINTPTR_MAX, .no_status = 1,
                          0x4c00010d,  0x44000001, .no_process = -1,        .cartesian = 2,
                          .graph = 1};
  return found->handle_size;
}

static bool read_library(MpiCode *code, MpiLibrary *found) {
  Dl_info where;
  void *library = dladdr((void *)code, &where) ? dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                                               : RTLD_DEFAULT;
  bool is_known = read_constants(library, found);
#define QUERY(name, ...)                                                                           \
  found->name = (__typeof__(found->name))find(library, RTLD_DEFAULT, "PMPI_" #name);               \
  is_known &= found->name != NULL;
  EACH_MPI_QUERY(QUERY)
#undef QUERY
  return is_known;
}

// No lock may be held round the dynamic linker, so the first calls may each look.
bool mpi_library_is_known(const MpiCall *call) {
  static _Atomic(enum {UNSEEN, KNOWN, FOREIGN}) state;
  if (state != UNSEEN) return state == KNOWN;
  MpiLibrary found = {0};
  bool is_known = read_library(call->next, &found);
  HOLD_RECORDS();
  if (state == UNSEEN) mpi = found;
  state = is_known ? KNOWN : FOREIGN;
  return is_known;
}

MpiWord mpi_handle(MpiWord argument) {
  return mpi.handle_size == sizeof argument ? argument : (uint32_t)argument;
}

MpiWord mpi_handle_at(MpiWord array, size_t index) {
  if (mpi.handle_size == sizeof(MpiWord)) return ((const MpiWord *)array)[index];
  return ((const uint32_t *)array)[index];
}
