#include "base/rank.h"

#include "base/options.h"

#include <limits.h>
#include <stdlib.h>

typedef enum { IN_JOB, ON_MACHINE, JOB_SIZE } Scope;

// Slurm comes last: under an mpirun inside a Slurm job, its variables count the launcher's daemons.
static const char *const launchers[][3] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_SIZE"}, // Open MPI
    {"PMI_RANK", "MPI_LOCALRANKID", "PMI_SIZE"}, // MPICH and its relatives
    {"SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS"},
};

static int find(Scope scope) {
  for (size_t i = 0; i < COUNT_OF(launchers); i++) {
    const char *value = getenv(launchers[i][scope]);
    uint32_t rank;
    if (value && option_read_number(value, &rank) && rank <= INT_MAX) return (int)rank;
  }
  return NO_RANK;
}

static int either(int rank, Scope other) { return rank != NO_RANK ? rank : find(other); }

int rank_in_job(void) { return either(find(IN_JOB), ON_MACHINE); }
int rank_on_machine(void) { return either(find(ON_MACHINE), IN_JOB); }

int rank_count(void) {
  int count = find(JOB_SIZE), rank = rank_in_job();
  return rank != NO_RANK && count > rank ? count : 1;
}
