// REQUIRES: mpich
// RUN: env MPICH_CC=ferry-cc mpicc.mpich --check -O1 -I%source/tests/support %s -o %t
// DEFINE: %{ranks} = env UCX_TLS=self,sm timeout 120 %mpiexec -hosts 127.0.0.1 -localhost 127.0.0.1 -n 2
// RUN: not %{ranks} ferry check %t 2>&1 | grep 'rank 1' | %findings
// RUN: %{ranks} ferry check %t fixed 2>&1 | count 0
#include "Inputs/twins.h"

#include <mpi.h>

#define WORLD MPI_COMM_WORLD
enum { SIZE = 8 };
static int rank, other, out[SIZE], in[SIZE];

// The kernel's values are new each time, and only the twin fetches them.
static void compute(int first, int step) {
  static int round;
  round++;
#pragma omp target update to(out)
#pragma omp target
  for (int i = first; i < SIZE; i += step) out[i] = 100 * round + i;
#pragma omp target update from(out) if (fixed)
}

static void clear(void) {
  memset(in, 0, sizeof in);
  for (int i = 0; i < SIZE; i++) out[i] = i + 1;
#pragma omp target update to(in, out)
}

#define USE_ON_DEVICE(index)                                                                       \
  _Pragma("omp target update to(in) if (fixed)") _Pragma("omp target") out[0] = in[index]

static void blocking(void) {
  compute(3, SIZE);
  // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: MPI_Sendrecv reads out[3],
  MPI_Sendrecv(out, 4, MPI_INT, other, 0, in, SIZE, MPI_INT, other, 0, WORLD, MPI_STATUS_IGNORE);
  // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+1]]: the kernel reads in[2],
  USE_ON_DEVICE(2);
}

static void nonblocking(void) {
  MPI_Request requests[2];
  compute(0, 1);
  MPI_Irecv(in, SIZE, MPI_INT, other, 0, WORLD, &requests[0]);
  // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: MPI_Isend reads out[5],
  MPI_Isend(out + 5, 2, MPI_INT, other, 0, WORLD, &requests[1]);
  MPI_Barrier(WORLD); // so that the message is likely to be there already
#pragma omp target update to(in)
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+1]]: the kernel reads in[1], {{.*}} need not have delivered
  USE_ON_DEVICE(1);
}

static void persistent(void) {
  MPI_Request requests[2];
  MPI_Send_init(out, SIZE, MPI_INT, other, 0, WORLD, &requests[0]);
  MPI_Recv_init(in, SIZE, MPI_INT, other, 0, WORLD, &requests[1]);
  for (int round = 0; round < 2; round++) {
    if (round) compute(6, SIZE);
    // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: MPI_Send_init reads out[6],
    MPI_Startall(2, requests);
    for (int index = 0, flag = 0; !flag || index != MPI_UNDEFINED;)
      MPI_Testany(2, requests, &index, &flag, MPI_STATUS_IGNORE);
  }
  // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+1]]: the kernel reads in[7],
  USE_ON_DEVICE(7);
  MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]);
}

static void derived(void) {
  compute(1, 2);
  for (int stride = 2; stride < 4; stride++) {
    MPI_Datatype spaced;
    MPI_Type_vector(3, 1, stride, MPI_INT, &spaced);
    MPI_Type_commit(&spaced);
    // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: MPI_Sendrecv reads out[3],
    MPI_Sendrecv(out, 1, spaced, other, 0, in, 1, spaced, other, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&spaced);
  }
  // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+1]]: the kernel reads in[6],
  USE_ON_DEVICE(6);
}

static void collectives(void) {
  const int counts[] = {1, 2}, places[] = {0, 4};
  compute(4, 1);
  MPI_Bcast(out + 4 * rank, 1, MPI_INT, 0, WORLD);
  // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: MPI_Allgatherv reads out[5],
  MPI_Allgatherv(out + 4 * rank, counts[rank], MPI_INT, in, counts, places, MPI_INT, WORLD);
  // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: MPI_Scatter reads out[5],
  MPI_Scatter(out, 3, MPI_INT, in, 3, MPI_INT, 1, WORLD);
  MPI_Request request;
  // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: MPI_Iallreduce reads out[7],
  MPI_Iallreduce(MPI_IN_PLACE, out + 7, 1, MPI_INT, MPI_SUM, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  // CHECK: error[stale-device-read]: {{.*}}.c:[[@LINE+1]]: the kernel reads in[5],
  USE_ON_DEVICE(5);
}

// Rank 1 has a neighbour only on its left, which gets the first block.
static void neighbours(void) {
  MPI_Comm line;
  MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
  compute(1, SIZE);
  MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, line);
  // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: MPI_Neighbor_alltoall reads out[1],
  MPI_Neighbor_alltoall(out, 2, MPI_INT, in, 2, MPI_INT, line);
  MPI_Comm_free(&line);
}

static void device_pointers(void) {
  int *from = out, *to = in;
#pragma omp target data use_device_ptr(from, to)
  MPI_Sendrecv(from, SIZE, MPI_INT, other, 0, to, SIZE, MPI_INT, other, 0, WORLD,
               MPI_STATUS_IGNORE);
#pragma omp target
  out[0] = in[2];
#pragma omp target update from(in) if (fixed)
  // CHECK: error[stale-host-read]: {{.*}}.c:[[@LINE+1]]: the host reads in[2],
  EXPECT(in[2], 3);
}

// Nothing goes to nobody, and a short message leaves the rest of its buffer to the kernel.
static void untouched(void) {
  int got = 0;
#pragma omp target
  in[7] = out[7] = -1;
  MPI_Send(out, SIZE, MPI_INT, MPI_PROC_NULL, 0, WORLD);
  MPI_Recv(in, SIZE, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(out, 2, MPI_INT, other, 0, in, SIZE, MPI_INT, other, 0, WORLD, MPI_STATUS_IGNORE);
#pragma omp target map(from : got)
  got = in[7];
  CHECK_EQUAL(got, -1);
}

int main(int argc, char **argv) {
  static void (*const cases[])(void) = {blocking,    nonblocking, persistent,      derived,
                                        collectives, neighbours,  device_pointers, untouched};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  other = 1 - rank;
  fixed = argc > 1;
#pragma omp target data map(alloc : out, in)
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) clear(), cases[i]();
  MPI_Finalize();
  return verdict();
}
