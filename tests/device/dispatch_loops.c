// Dynamic, guided, runtime, ordered and doacross loops, and sections.
// RUN: %cc -O3 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
enum { MOST = 1300, WIDTH = 7 };

typedef struct {
  short visits[MOST], thread_of[MOST];
  unsigned table[MOST];
  int next;
} Team;

#include "teams.h"

#pragma omp declare target
static void visit(Team *team, long i) {
  team->visits[i]++;
  team->thread_of[i] = (short)omp_get_thread_num();
}

// Also checks that no chunk but the last is cut between threads.
__attribute__((noinline)) static void expect_visited(Team *team, int n, int times, int chunk) {
#pragma omp for
  for (int i = 0; i <= n; i++) {
    EXPECT(team->visits[i] == (i < n ? times : 0));
    EXPECT(i == n || team->thread_of[i] == team->thread_of[i - i % chunk]);
    team->visits[i] = 0;
  }
}

static void schedules(Team *team, int n) {
#pragma omp for schedule(dynamic, 3)
  for (int i = 0; i < n; i++) visit(team, i);
  expect_visited(team, n, 1, 3);

  // Two in a row with no barrier, and a nested one in the body.
#pragma omp for schedule(guided) nowait
  for (unsigned i = 0; i < (unsigned)n; i++) team->table[i] = i;
#pragma omp for schedule(monotonic : dynamic)
  for (long i = n - 1; i >= 0; i--) {
#pragma omp parallel for schedule(dynamic)
    for (int k = 0; k < 2; k++) visit(team, i);
  }
  expect_visited(team, n, 2, 1);

#pragma omp for schedule(auto)
  for (unsigned long i = 0; i < (unsigned long)n; i++) visit(team, team->table[i]);
  expect_visited(team, n, 1, 1);
}

static void chosen_at_run_time(Team *team, int n, int size) {
  for (int kind = omp_sched_static; kind <= omp_sched_auto; kind++) {
    omp_set_schedule((omp_sched_t)kind, 2);
#pragma omp for schedule(runtime)
    for (int i = 0; i < n; i++) {
      visit(team, i);
      EXPECT(kind != omp_sched_static || omp_get_thread_num() == i / 2 % size);
    }
    expect_visited(team, n, 1, kind <= omp_sched_dynamic ? 2 : 1);
  }
}

static void ordered(Team *team, int n) {
  const int chunks[] = {0, 1, 3};
  for (int k = 0; k < 3; k++) {
    omp_set_schedule(k == 1 ? omp_sched_dynamic : omp_sched_static, chunks[k]);
#pragma omp for ordered schedule(runtime)
    for (int i = 0; i < n; i++) {
      if (i % 3 == 2) continue;
#pragma omp ordered
      {
        EXPECT(i == 0 || team->next == i);
        team->next = i + 1 + i % 3;
      }
    }
  }
}

// Each cell is one more than the larger of two earlier ones, of which one may be off the edge.
static void doacross(Team *team, int rows) {
  unsigned (*cell)[WIDTH] = (unsigned (*)[WIDTH])team->table;
#pragma omp for ordered(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < WIDTH; j++) {
#pragma omp ordered depend(sink : i - 1, j + 1) depend(sink : i, j - 1)
      unsigned above = i && j + 1 < WIDTH ? cell[i - 1][j + 1] : 0, left = j ? cell[i][j - 1] : 0;
      cell[i][j] = (above > left ? above : left) + 1;
      EXPECT(cell[i][j] == 2U * i + j + 1);
#pragma omp ordered depend(source)
    }

#pragma omp for ordered(1) schedule(dynamic)
  for (int i = 4; i < 3 * rows; i += 3) {
#pragma omp ordered depend(sink : i - 3)
    team->table[i] = i == 4 ? 1000 : team->table[i - 3] + 3;
    EXPECT(team->table[i] == 996U + i);
#pragma omp ordered depend(source)
  }
}

static void sections(Team *team) {
#pragma omp sections
  {
    visit(team, 0);
#pragma omp section
    visit(team, 1);
#pragma omp section
    visit(team, 2);
  }
  expect_visited(team, 3, 1, 1);
}

static void in_team(Team *team, int me, int size) {
  int n = size < 64 ? 5 * size + 2 : size + 77;
  schedules(team, n);
  chosen_at_run_time(team, n, size);
  ordered(team, size < 64 ? n : 50);
  doacross(team, size < 64 ? size + 2 : 70);
  sections(team);
}
#pragma omp end declare target

static void combined(int teams, int threads, long n) {
  long sum = 0, last = -1;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    schedule(guided, 5) reduction(+ : sum) lastprivate(last) map(last)
  for (long i = 0; i < n; i++) sum += last = i;
  CHECK_EQUAL(sum, n * (n - 1) / 2);
  CHECK_EQUAL(last, n - 1);
}

int main(void) {
  run_at_awkward_sizes();
  combined(1, 1, 10);
  combined(3, 45, 10007);
  combined(1500, 3, 5000);
  return verdict();
}
