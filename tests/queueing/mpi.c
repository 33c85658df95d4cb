// MPI finds queued kernels finished. Its operation here reads the device's memory by a way that is
// in no order with them, as a library that takes device pointers does.
// REQUIRES: mpich, !own-runner
// RUN: env MPICH_CC=ferry-cc FERRY_FOR=%device mpicc.mpich -O2 -I%source/tests/support %s -o %t
// RUN: env UCX_TLS=self,sm timeout 120 %mpiexec -hosts 127.0.0.1 -localhost 127.0.0.1 -n 2 %t
#include "check.h"

#include <mpi.h>

enum { STEPS = 5 };
static int count[1], *on_device;

static void read_device_count(void *in, void *out, int *length, MPI_Datatype *type) {
  omp_target_memcpy(out, on_device, sizeof(int), 0, 0, omp_get_initial_device(), 0);
}

int main(int argc, char **argv) {
  MPI_Op operation;
  MPI_Init(&argc, &argv);
  MPI_Op_create(read_device_count, 1, &operation);
#pragma omp target enter data map(to : count)
  on_device = omp_get_mapped_ptr(count, 0);
  for (int round = 1, seen = 0; round <= 3; round++) {
    for (int step = 0; step < STEPS; step++) {
#pragma omp target
      count[0]++;
    }
    MPI_Allreduce(MPI_IN_PLACE, &seen, 1, MPI_INT, operation, MPI_COMM_WORLD);
    CHECK_EQUAL(seen, round * STEPS);
  }
  MPI_Finalize();
  return verdict();
}
