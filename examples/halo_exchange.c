// Heat spreads through a plate that is cut into strips, one for each MPI rank and its device. The
// strips stay on the devices, and only their edge rows travel. MPI gets device pointers if it can
// use them; otherwise those rows pass through the host.
//
//   MPICH_CC=ferry-cc mpicc -O3 halo_exchange.c -lm -o halo_exchange
//   FERRY_DEVICE_PER_RANK=1 mpirun -n 4 ./halo_exchange [--through-host]
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

// Each strip has ROWS rows between two halo rows. The plate's border stays cold.
enum { ROWS = 128, COLUMNS = 256, CELLS = (ROWS + 2) * COLUMNS, STEPS = 50 };

static int rank, ranks;

static bool mpi_can_reach_the_device(void) {
  enum { CPU, NVIDIA, OTHER } kind = OTHER;
#pragma omp target map(from : kind)
#if defined(__NVPTX__)
  kind = NVIDIA;
#elif defined(__AMDGPU__)
  kind = OTHER;
#else
  kind = CPU;
#endif
  int knows_cuda = 0;
#if defined(MPIX_GPU_SUPPORT_CUDA) || defined(MPIX_CUDA_AWARE_SUPPORT)
  knows_cuda = MPIX_Query_cuda_support();
#endif
  return kind == CPU || (kind == NVIDIA && knows_cuda);
}

static void swap_edges(double *strip) {
  int above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
      below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(strip + COLUMNS, COLUMNS, MPI_DOUBLE, above, 0, strip + (ROWS + 1) * COLUMNS,
               COLUMNS, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(strip + ROWS * COLUMNS, COLUMNS, MPI_DOUBLE, below, 0, strip, COLUMNS, MPI_DOUBLE,
               above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void exchange_halos(double *strip, bool is_direct) {
  if (is_direct) {
#pragma omp target data use_device_ptr(strip)
    swap_edges(strip);
    return;
  }
#pragma omp target update from(strip[COLUMNS : COLUMNS])
#pragma omp target update from(strip[ROWS * COLUMNS : COLUMNS])
  swap_edges(strip);
#pragma omp target update to(strip[0 : COLUMNS])
#pragma omp target update to(strip[(ROWS + 1) * COLUMNS : COLUMNS])
}

static void spread(const double *now, double *next) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int row = 1; row <= ROWS; row++) {
    for (int column = 1; column < COLUMNS - 1; column++) {
      int at = row * COLUMNS + column;
      next[at] = (now[at - 1] + now[at + 1] + now[at - COLUMNS] + now[at + COLUMNS]) / 4;
    }
  }
}

// One hump over the whole plate keeps its shape, and shrinks by the same factor in each step.
static double exact_heat(int at, int steps) {
  double down = M_PI / (ranks * ROWS + 1), across = M_PI / (COLUMNS - 1);
  int row = rank * ROWS + at / COLUMNS, column = at % COLUMNS;
  return pow((cos(down) + cos(across)) / 2, steps) * sin(row * down) * sin(column * across);
}

// Returns the largest error in this rank's strip.
static double simulate(bool is_direct) {
  double *even = calloc(CELLS, sizeof *even), *odd = calloc(CELLS, sizeof *odd), error = 0;
  if (!even || !odd) abort();
  for (int at = COLUMNS; at < CELLS - COLUMNS; at++) even[at] = exact_heat(at, 0);

#pragma omp target data map(even[0 : CELLS]) map(to : odd[0 : CELLS])
  for (int step = 0; step < STEPS; step += 2) {
    exchange_halos(even, is_direct);
    spread(even, odd);
    exchange_halos(odd, is_direct);
    spread(odd, even);
  }

  for (int at = COLUMNS; at < CELLS - COLUMNS; at++)
    error = fmax(error, fabs(even[at] - exact_heat(at, STEPS)));
  free(even);
  free(odd);
  return error;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  bool is_direct =
      mpi_can_reach_the_device() && (argc < 2 || strcmp(argv[1], "--through-host") != 0);

  double error = simulate(is_direct);
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  bool is_right = error < 1e-12;
  printf("Rank %d of %d sees %d device(s), and passes halos %s. The answer is %s.\n", rank, ranks,
         omp_get_num_devices(), is_direct ? "by device pointer" : "through the host",
         is_right ? "right" : "wrong");
  MPI_Finalize();
  return !is_right;
}
