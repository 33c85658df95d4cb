// Tasks, taskloop, task reductions, detached tasks and cancellation.
// RUN: %cxx -fopenmp-version=52 -O3 %s -o %t && %run %t
// RUN: %run env OMP_CANCELLATION=true OMP_MAX_TASK_PRIORITY=7 %t cancel
// RUN: %cxx -fopenmp-version=52 -O0 %s -o %t.0 && %run %t.0
#include <omp.h>

struct Team {
  int order, visits;
  omp_event_handle_t event;
};

#include "teams.h"

#pragma omp begin declare target
bool cancels;

// Counts its living copies.
struct Counted {
  int *alive;
  explicit Counted(int *count) : alive(count) { ++*alive; }
  Counted(const Counted &other) : alive(other.alive) { ++*alive; }
  ~Counted() { --*alive; }
};

static void plain_tasks(int me) {
  int alive = 0, steps = 0;
  Counted counted(&alive);
#pragma omp task firstprivate(counted, me) shared(steps) untied depend(out : steps) affinity(steps)
  {
    steps = me;
#pragma omp taskyield
    EXPECT(*counted.alive == 2 && omp_in_explicit_task() && !omp_in_final());
    omp_set_num_threads(3);
    steps += 1;
  }
#pragma omp task shared(steps) final(true) depend(in : steps) if (me % 2) priority(1)
  {
#pragma omp task shared(steps)
    steps += 10 * omp_in_final();
  }
#pragma omp taskwait
  EXPECT(steps == me + 11 && alive == 1 && !omp_in_explicit_task() && !omp_in_final());
  EXPECT(omp_get_max_threads() != 3);
}

static void loops(int n) {
  int tasks = 0, last = -1, sum = 5, alive = 0;
  bool is_first = true;
  Counted counted(&alive);
#pragma omp taskloop num_tasks(3) firstprivate(is_first, counted) shared(tasks) lastprivate(last)  \
    reduction(+ : sum)
  for (int i = n; i > 0; i--) {
    tasks += is_first;
    is_first = false;
    sum += last = i;
  }
  EXPECT(tasks == (n < 3 ? n : 3) && last == 1 && sum == 5 + n * (n + 1) / 2 && alive == 1);

  tasks = 0;
#pragma omp taskloop grainsize(2) firstprivate(is_first) shared(tasks)
  for (int i = 0; i < n - 3; i++) {
    tasks += is_first;
    is_first = false;
  }
  EXPECT(tasks == (n == 4 ? 1 : n > 3 ? (n - 3) / 2 : 0));
}

static void group_reductions(int length) {
  int largest = 7, cells[4] = {1, 1, 1, 1};
#pragma omp taskgroup task_reduction(max : largest) task_reduction(+ : cells[ : length])
  {
#pragma omp task in_reduction(max : largest) in_reduction(+ : cells[ : length])
    {
      largest = 3;
      cells[length - 1] += 2;
    }
  }
  EXPECT(largest == 7 && cells[length - 1] == 3 && cells[3] == 1);
}

static void dependent_waits_for_event() {
  int value = 0, seen = -1;
  omp_event_handle_t event;
#pragma omp task detach(event) depend(out : value) shared(value)
  value = 1;
#pragma omp task depend(in : value) shared(value, seen)
  seen = value;
#pragma omp task depend(out : event) shared(value)
  {
    value = 2;
    omp_fulfill_event(event);
  }
#pragma omp taskwait
  EXPECT(seen == 2);
}

static void another_thread_fulfils(Team *team, int me, int size) {
  if (me == 0) {
    omp_event_handle_t event;
#pragma omp task detach(event) depend(out : team -> order)
    team->event = event;
#pragma omp task depend(in : team->order)
    team->order *= 2;
  }
#pragma omp barrier
  if (me == size - 1) {
    team->order = 21;
    omp_fulfill_event(team->event);
  }
#pragma omp barrier
  EXPECT(team->order == 42);
}

static void cancellation(Team *team, int size) {
  EXPECT(omp_get_cancellation() == cancels && omp_get_max_task_priority() == 7 * cancels);
  int ran = 0;
#pragma omp taskgroup
  for (int i = 0; i < 3; i++) {
#pragma omp task shared(ran)
    {
      ran++;
#pragma omp cancel taskgroup
      ran += 10;
    }
  }
  EXPECT(ran == (cancels ? 1 : 33));

  // A thread leaves at its first iteration, or sooner.
#pragma omp for schedule(dynamic)
  for (int i = 0; i < 2 * size; i++) {
#pragma omp cancellation point for
#pragma omp atomic
    team->visits++;
#pragma omp cancel for
  }
  EXPECT(cancels ? team->visits >= 1 && team->visits <= size : team->visits == 2 * size);

  // The next loop is not cancelled.
  ran = 0;
#pragma omp for schedule(static, 1)
  for (int i = 0; i < size; i++) {
#pragma omp cancellation point for
    ran++;
#pragma omp cancel for if (i < 0)
  }
#pragma omp parallel shared(ran)
  {
#pragma omp cancel parallel
    ran += 10;
  }
  EXPECT(ran == (cancels ? 1 : 11));
}

static void in_team(Team *team, int me, int size) {
  plain_tasks(me);
  loops(me % 9 + 1);
  group_reductions(me % 3 + 1);
  if (me % 16 == 0) dependent_waits_for_event();
  another_thread_fulfils(team, me, size);
  cancellation(team, size);
}
#pragma omp end declare target

static void outside_any_region() {
  int sum = 0;
#pragma omp target map(sum)
  {
    plain_tasks(5);
#pragma omp parallel num_threads(33) reduction(task, + : sum)
#pragma omp task in_reduction(+ : sum)
    sum += 2;
  }
  CHECK_EQUAL(sum, 66);
  check_expectations("a generic kernel's serial code", 1, 1);
}

int main(int argc, char **argv) {
  cancels = argc > 1;
#pragma omp target update to(cancels)
  run_at_awkward_sizes();
  outside_any_region();
  return verdict();
}
