// Locks, critical, atomics, single, masked and copyprivate.
// RUN: %cc -O3 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include <omp.h>

typedef struct {
  omp_lock_t lock;
  omp_nest_lock_t nest_lock;
  int counts[5], largest;
  double sum;
} Team;

#include "teams.h"

#pragma omp declare target
int all_teams;

// Lets others run between the read and the write, so that a lock which excludes nobody shows.
static void add_slowly(int *count) {
  int seen = *(volatile int *)count;
#pragma omp taskyield
  *(volatile int *)count = seen + 1;
}

// Lanes in lockstep cannot wait for each other in omp_set_lock, so there one in each warp tries.
static int may_wait(int me) {
#ifdef __AMDGCN__
  return me % 64 == 0;
#else
  return 1;
#endif
}

static void locks(Team *team, int me, int size) {
#pragma omp single
  {
    omp_init_lock(&team->lock);
    omp_init_nest_lock_with_hint(&team->nest_lock, omp_sync_hint_contended);
  }
  if (may_wait(me)) {
    omp_set_lock(&team->lock);
    add_slowly(&team->counts[0]);
    omp_unset_lock(&team->lock);

    omp_set_nest_lock(&team->nest_lock);
    EXPECT(omp_test_nest_lock(&team->nest_lock) == 2);
    omp_unset_nest_lock(&team->nest_lock);
    add_slowly(&team->counts[1]);
    omp_unset_nest_lock(&team->nest_lock);
  }
#pragma omp barrier
#pragma omp masked filter(size - 1)
  {
    int expected = 0;
    for (int other = 0; other < size; other++) expected += may_wait(other);
    EXPECT(me == size - 1 && team->counts[0] == expected && team->counts[1] == expected);
    EXPECT(omp_test_lock(&team->lock) && omp_test_nest_lock(&team->nest_lock) == 1);
  }
#pragma omp barrier
  if (me != size - 1) EXPECT(!omp_test_lock(&team->lock) && !omp_test_nest_lock(&team->nest_lock));
#pragma omp barrier
  if (me != size - 1) return;
  omp_unset_lock(&team->lock);
  omp_destroy_lock(&team->lock);
}

static void critical_and_atomic(Team *team, int me, int size) {
#pragma omp critical(outer) hint(omp_sync_hint_contended)
  {
    add_slowly(&team->counts[2]);
    if (size == 33) { // the compiler's code for nested sections takes the cube of a team's size
#pragma omp critical
      add_slowly(&all_teams);
    }
  }
  int ticket;
#pragma omp atomic capture
  ticket = team->counts[3]++;
#pragma omp atomic
  team->sum += ticket;
#pragma omp atomic compare
  team->largest = team->largest < me ? me : team->largest;
#pragma omp master
  team->counts[4]++;
#pragma omp barrier
  EXPECT(team->counts[2] == size && team->counts[4] == 1 && team->largest == size - 1);
  EXPECT(team->sum == size * (size - 1) * 0.5);
}

static void broadcast(int size) {
  struct {
    char letter;
    double values[20];
  } record = {0};
  int number = -1;
  for (int round = 0; round < 2; round++) {
#pragma omp single copyprivate(record, number)
    {
      number = size + round;
      record.letter = 'x';
      for (int i = 0; i < 20; i++) record.values[i] = i + omp_get_team_num();
    }
    EXPECT(number == size + round && record.letter == 'x');
    EXPECT(record.values[19] == 19 + omp_get_team_num());
  }
}

static void in_team(Team *team, int me, int size) {
  locks(team, me, size);
  critical_and_atomic(team, me, size);
  broadcast(size);
}
#pragma omp end declare target

// The optimizer may move this lock to a stack, and must not let all threads run this code.
static void lock_of_one_thread(void) {
  int depth = 0;
#pragma omp target map(from : depth)
  {
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
    omp_set_nest_lock(&lock);
    depth = omp_test_nest_lock(&lock);
#pragma omp parallel num_threads(2)
#pragma omp atomic
    depth += 10;
  }
  CHECK_EQUAL(depth, 22);
}

int main(void) {
  run_in_teams(40, 33);
#pragma omp target update from(all_teams)
  CHECK_EQUAL(all_teams, 2 * 40 * 33);
  run_at_awkward_sizes();
  lock_of_one_thread();
  return verdict();
}
