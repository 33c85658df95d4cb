// A kernel has the teams that it asks for, and each knows itself in every kind of region.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %if host-threads %{ %run env OMP_NUM_THREADS=1 %t && %run env OMP_NUM_THREADS=5 %t 100000 %}
#include "check.h"

static void every_team_runs_once(int teams) {
  int *runs = calloc(teams, sizeof *runs), wrong = 0;
  long sum = 0;
#pragma omp target teams num_teams(teams) thread_limit(1) map(runs[ : teams]) reduction(+ : sum)
  {
    runs[omp_get_team_num()] += omp_get_num_teams();
    sum += omp_get_team_num();
  }
  for (int i = 0; i < teams; i++) wrong += runs[i] != teams;
  CHECK_EQUAL(wrong, 0);
  CHECK_EQUAL(sum, (long)teams * (teams - 1) / 2);
  free(runs);
}

static void chunks_go_round_the_teams(void) {
  enum { N = 1000, TEAMS = 70, CHUNK = 3 };
  int owner[N];
#pragma omp target teams distribute num_teams(TEAMS) thread_limit(1) dist_schedule(static, CHUNK)
  for (int i = 0; i < N; i++) owner[i] = omp_get_team_num();
  for (int i = 0; i < N; i++) CHECK_EQUAL(owner[i], i / CHUNK % TEAMS);
}

static void serialized_regions_keep_their_team(int no) {
  enum { TEAMS = 3 };
  int seen[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS)
#pragma omp parallel if (no)
  seen[omp_get_team_num()] = omp_get_num_teams() == TEAMS && omp_get_level() == 1 &&
                             !omp_in_parallel() && omp_get_num_threads() == 1;
  CHECK_EQUAL(seen[0] + seen[1] + seen[2], TEAMS);

  long sum = 0;
#pragma omp target teams distribute parallel for if (parallel : no) reduction(+ : sum)
  for (int i = 0; i < 10; i++) {
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < 10; j++) sum++;
  }
  CHECK_EQUAL(sum, 100);
}

static void nested_regions_and_tasks_keep_their_team(void) {
  enum { TEAMS = 5, THREADS = 3 };
  int right[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS)
#pragma omp parallel num_threads(THREADS)
  {
    int team = omp_get_team_num(), me = omp_get_thread_num();
#pragma omp parallel
#pragma omp task
#pragma omp atomic
    right[team] += omp_get_team_num() == team && omp_get_level() == 2 &&
                   omp_get_active_level() == 1 && omp_get_ancestor_thread_num(0) == 0 &&
                   omp_get_ancestor_thread_num(1) == me && omp_get_team_size(0) == 1 &&
                   omp_get_team_size(1) == THREADS && omp_get_team_size(2) == 1 &&
                   omp_get_team_size(3) == -1;
  }
  for (int team = 0; team < TEAMS; team++) CHECK_EQUAL(right[team], THREADS);
}

int main(int argc, char **argv) {
  every_team_runs_once(1);
  every_team_runs_once(256);
  every_team_runs_once(argc > 1 ? atoi(argv[1]) : 3);
  chunks_go_round_the_teams();
  serialized_regions_keep_their_team(argc < 0);
  nested_regions_and_tasks_keep_their_team();
  return verdict();
}
