// The ranks under each launcher, and under one inside another.
#include "base/rank.h"
#include "unit.h"

#define BATCH "SLURM_PROCID=0 SLURM_LOCALID=0 "
#define DAEMON "SLURM_PROCID=1 SLURM_LOCALID=0 SLURM_STEP_NUM_TASKS=2 "
#define SRUN "SLURM_PROCID=6 SLURM_LOCALID=2 SLURM_STEP_NUM_TASKS=8 "
#define PMI "PMI_RANK=6 PMI_SIZE=8 "
#define HYDRA PMI "MPI_LOCALRANKID=2 "
#define FLUX "FLUX_TASK_RANK=6 FLUX_TASK_LOCAL_ID=2 FLUX_JOB_SIZE=8 "
#define FLUX_SCRIPT "FLUX_TASK_RANK=0 FLUX_TASK_LOCAL_ID=0 FLUX_JOB_SIZE=1 "
#define OPEN_MPI "OMPI_COMM_WORLD_RANK=6 OMPI_COMM_WORLD_LOCAL_RANK=2 OMPI_COMM_WORLD_SIZE=8 "

static void expect(const char *assignments, int in_job, int on_machine, int count) {
  char *words = strdup(assignments), *rest = words;
  clearenv();
  for (char *word; (word = strtok_r(rest, " ", &rest));) putenv(word);
  if (rank_in_job() != in_job || rank_on_machine() != on_machine || rank_count() != count)
    fail_msg("'%s' gives rank %d of %d, and %d on the machine", assignments, rank_in_job(),
             rank_count(), rank_on_machine());
  clearenv();
  free(words);
}

static void each_launcher(void **state) {
  expect(OPEN_MPI "PMIX_RANK=6", 6, 2, 8);
  expect("MV2_COMM_WORLD_RANK=6 MV2_COMM_WORLD_LOCAL_RANK=2 MV2_COMM_WORLD_SIZE=8", 6, 2, 8);
  expect("MVP_COMM_WORLD_RANK=6 MVP_COMM_WORLD_LOCAL_RANK=2 MVP_COMM_WORLD_SIZE=8", 6, 2, 8);
  expect(PMI "PALS_RANKID=6 PALS_LOCAL_RANKID=2", 6, 2, 8);
  expect("PMIX_RANK=6 PALS_RANKID=6 PALS_LOCAL_RANKID=2", 6, 2, 1);
  expect(PMI "PMI_LOCAL_RANK=2", 6, 2, 8);
  expect(PMI FLUX, 6, 2, 8);
  expect(HYDRA, 6, 2, 8);
  expect(SRUN, 6, 2, 8);
  expect(SRUN PMI, 6, 2, 8);
  expect(SRUN "PMIX_RANK=6", 6, 2, 8);
}

static void one_rank_stands_for_both(void **state) {
  expect(PMI, 6, 6, 8);
  expect("PMIX_RANK=6", 6, 6, 1);
  expect("SLURM_LOCALID=\t2\t MPI_LOCALRANKID=", 2, 2, 1);
  expect("", NO_RANK, NO_RANK, 1);
  expect("PMI_RANK=six PMI_SIZE=8", NO_RANK, NO_RANK, 1);
}

static void innermost_wins(void **state) {
  expect(DAEMON OPEN_MPI, 6, 2, 8);
  expect(FLUX_SCRIPT "PMI_RANK=0 " OPEN_MPI, 6, 2, 8);
  expect(BATCH FLUX_SCRIPT HYDRA, 6, 2, 8);
  expect(FLUX_SCRIPT "PMI_RANK=0 PMI_SIZE=8 MPI_LOCALRANKID=0", 0, 0, 8);
  expect(DAEMON "PMIX_RANK=1 " PMI FLUX, 6, 2, 8);
  expect("MPI_LOCALRANKID=0 " PMI FLUX, 6, 2, 8);
  expect(DAEMON PMI, 6, 6, 8);
  expect(DAEMON "PMIX_RANK=6", 6, 6, 1);
}

static void launchers_are_not_mixed(void **state) {
  expect(DAEMON "FLUX_TASK_RANK=0 FLUX_TASK_LOCAL_ID=0", 0, 0, 1);
  expect(BATCH "PMI_RANK=6", 6, 6, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_launcher),
      cmocka_unit_test(one_rank_stands_for_both),
      cmocka_unit_test(innermost_wins),
      cmocka_unit_test(launchers_are_not_mixed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
