#include "base/rank.h"

#include "base/options.h"

#include <limits.h>
#include <stdlib.h>

// Launchers of several kinds set the variables of these two interfaces, so each overwrites what an
// outer launcher has left there.
enum { PMI = 1, PMIX = 2 };

typedef struct {
  const char *in_job, *on_machine, *count; // its variables; NULL if it has none
  unsigned overruled_by;                   // if these disagree with it, it is an outer launcher
} Launcher;

// A process inherits the variables of every launcher around it, so the innermost come first: an
// mpirun runs in a job of Flux, and Flux in one of Slurm.
static const Launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_SIZE"},
    {"MVP_COMM_WORLD_RANK", "MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_SIZE"},
    {"PALS_RANKID", "PALS_LOCAL_RANKID", "PMI_SIZE", PMI},
    {"FLUX_TASK_RANK", "FLUX_TASK_LOCAL_ID", "FLUX_JOB_SIZE", PMI},
    {"PMI_RANK", "MPI_LOCALRANKID", "PMI_SIZE"},
    {"PMI_RANK", "PMI_LOCAL_RANK", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS", PMI | PMIX},
    {"PMIX_RANK", NULL, NULL},
};

typedef struct {
  int in_job, on_machine, count; // NO_RANK where unknown
} Ranks;

static int read_variable(const char *name) {
  const char *value = name ? getenv(name) : NULL;
  uint32_t number;
  return value && option_read_number(value, &number) && number <= INT_MAX ? (int)number : NO_RANK;
}

static bool disagrees(const char *name, int number) {
  int other = read_variable(name);
  return number != NO_RANK && other != NO_RANK && other != number;
}

static Ranks ranks_of(const Launcher *launcher) {
  const Ranks ranks = {read_variable(launcher->in_job), read_variable(launcher->on_machine),
                       read_variable(launcher->count)};
  bool by_pmi = (launcher->overruled_by & PMI) &&
                (disagrees("PMI_RANK", ranks.in_job) || disagrees("PMI_SIZE", ranks.count));
  bool by_pmix = (launcher->overruled_by & PMIX) && disagrees("PMIX_RANK", ranks.in_job);
  return by_pmi || by_pmix ? (Ranks){NO_RANK, NO_RANK, NO_RANK} : ranks;
}

// The first launcher that tells both ranks. Failing that, one rank has to stand for both.
static Ranks find(void) {
  Ranks partial = {NO_RANK, NO_RANK, NO_RANK};
  for (const Launcher *launcher = launchers; launcher < launchers + COUNT_OF(launchers);
       launcher++) {
    const Ranks ranks = ranks_of(launcher);
    if (ranks.in_job != NO_RANK && ranks.on_machine != NO_RANK) return ranks;
    int known = MAX(ranks.in_job, ranks.on_machine);
    if (partial.in_job == NO_RANK) partial = (Ranks){known, known, ranks.count};
  }
  return partial;
}

int rank_in_job(void) { return find().in_job; }
int rank_on_machine(void) { return find().on_machine; }

int rank_count(void) {
  const Ranks ranks = find();
  return ranks.in_job != NO_RANK && ranks.count > ranks.in_job ? ranks.count : 1;
}
