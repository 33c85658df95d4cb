// Runs the program's `in_team` on every thread of SPMD and generic kernels of awkward sizes. Device
// code checks itself with EXPECT. The program first defines Team, which each team gets zeroed.
#pragma once

#include "check.h"

#pragma omp begin declare target
int wrong_line;
static void in_team(Team *team, int me, int size);

static inline void expect_at(int line, int is_right) {
  if (is_right) return;
#pragma omp atomic write
  wrong_line = line;
}

__attribute__((noinline)) static void enter_team(Team *teams, int size) {
  expect_at(-1, omp_get_num_threads() == size);
  in_team(&teams[omp_get_team_num()], omp_get_thread_num(), omp_get_num_threads());
}
#pragma omp end declare target

#define EXPECT(condition) expect_at(__LINE__, !!(condition))

static inline void check_expectations(const char *kernel, int teams, int threads) {
#pragma omp target update from(wrong_line)
  if (!wrong_line) return;
  fprintf(stderr, "line %d is wrong in %s, with %d teams of %d\n", wrong_line, kernel, teams,
          threads);
  failed_checks++;
  wrong_line = 0;
#pragma omp target update to(wrong_line)
}

// The constant limit makes the assembler leave registers enough for the largest team.
static inline void run_in_teams(int count, int threads) {
  Team *teams = (Team *)calloc(count, sizeof *teams);
#pragma omp target teams num_teams(count) thread_limit(1024) map(to : teams[ : count])
#pragma omp parallel num_threads(threads)
  enter_team(teams, threads);
  check_expectations("an SPMD kernel", count, threads);

  int limit = threads < 64 ? threads : 1024;
  if (count > 100) count = 3;
#pragma omp target teams num_teams(count) thread_limit(limit) map(to : teams[ : count])            \
    ompx_attribute(__attribute__((launch_bounds(1024))))
  {
    omp_set_num_threads(threads);
    int size = threads < omp_get_thread_limit() ? threads : omp_get_thread_limit();
    expect_at(-2, size == threads || size >= 1024 - 64);
#pragma omp parallel
    enter_team(teams, size);
  }
  check_expectations("a generic kernel", count, threads);
  free(teams);
}

static inline void run_at_awkward_sizes(void) {
  const int sizes[][2] = {{1, 1}, {1, 31}, {2, 33}, {3, 45}, {1, 1024}, {1500, 2}};
  for (int k = 0; k < 6; k++) run_in_teams(sizes[k][0], sizes[k][1]);
}
