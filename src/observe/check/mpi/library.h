// The program's MPI library, as far as the checker has to ask it about a call. That has MPICH's
// ABI, as Intel's, Cray's and MVAPICH do, or Open MPI's. Thread-safe, without the records' lock.
#pragma once

#include "observe/check/mpi/call.h"

// clang-format off
#define EACH_MPI_QUERY(QUERY)                                                                      \
  QUERY(Initialized, int *) QUERY(Comm_rank, MpiWord, int *) QUERY(Comm_size, MpiWord, int *)      \
  QUERY(Comm_test_inter, MpiWord, int *) QUERY(Topo_test, MpiWord, int *)                          \
  QUERY(Cartdim_get, MpiWord, int *) QUERY(Cart_shift, MpiWord, int, int, int *, int *)            \
  QUERY(Graph_neighbors_count, MpiWord, int, int *)                                                \
  QUERY(Dist_graph_neighbors_count, MpiWord, int *, int *, int *)                                  \
  QUERY(Type_size_x, MpiWord, int64_t *) QUERY(Type_get_extent_x, MpiWord, int64_t *, int64_t *)   \
  QUERY(Type_get_true_extent_x, MpiWord, int64_t *, int64_t *)                                     \
  QUERY(Get_elements_x, const void *, MpiWord, int64_t *)                                          \
  QUERY(Unpack, const void *, int, int *, MpiWord, int, MpiWord, MpiWord)
// clang-format on

typedef struct {
  size_t handle_size, status_size;
  MpiWord in_place, no_status, byte_type, self;
  int no_process, cartesian, graph;
#define QUERY(name, ...) int (*name)(__VA_ARGS__);
  EACH_MPI_QUERY(QUERY)
#undef QUERY
} MpiLibrary;

enum { LARGEST_MPI_STATUS = 24 };

extern MpiLibrary mpi; // filled in once the next function has said yes

// Whether the library behind the call is of a known kind.
bool mpi_library_is_known(const MpiCall *call);

// A handle that was passed by value, and one in an array.
MpiWord mpi_handle(MpiWord argument);
MpiWord mpi_handle_at(MpiWord array, size_t index);
