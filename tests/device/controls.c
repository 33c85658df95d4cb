// Control variables belong to a task, and pass down but not up or sideways.
// RUN: %cc -O3 %s -o %t && %run env OMP_NUM_TEAMS=5 %t
typedef struct {
  char unused;
} Team;

#include "teams.h"

#pragma omp declare target
static void expect_schedule(omp_sched_t kind, int chunk) {
  omp_sched_t got_kind;
  int got_chunk;
  omp_get_schedule(&got_kind, &got_chunk);
  EXPECT(got_kind == kind && got_chunk == chunk);
}

static void in_team(Team *team, int me, int size) {
  const omp_sched_t guided = (omp_sched_t)(omp_sched_guided | omp_sched_monotonic);
  expect_schedule(omp_sched_static, 1);
  EXPECT(!omp_get_dynamic() && omp_get_max_active_levels() == 1 && omp_get_default_device() == 0);
  omp_set_schedule(guided, me + 1);
  omp_set_num_threads(me + 1);
  omp_set_dynamic(me % 2);
  omp_set_default_device(me % 3);
  omp_set_max_active_levels(5);
#pragma omp barrier
#pragma omp parallel
  {
    expect_schedule(guided, me + 1);
    EXPECT(omp_get_max_threads() == me + 1 && omp_get_dynamic() == me % 2);
    EXPECT(omp_get_level() == 2 && omp_get_active_level() == (size > 1));
    omp_set_num_threads(me / 2 + 1);
    omp_set_schedule(omp_sched_dynamic, 0);
    expect_schedule(omp_sched_dynamic, 1);
  }
  expect_schedule(guided, me + 1);
  EXPECT(omp_get_max_threads() == me + 1 && omp_get_default_device() == me % 3);
  EXPECT(omp_get_max_active_levels() == omp_get_supported_active_levels());
}
#pragma omp end declare target

static void set_by_the_main_thread(void) {
#pragma omp target teams num_teams(2) thread_limit(96)
  {
    omp_set_num_threads(33);
    omp_set_schedule(omp_sched_dynamic, 9);
    for (int round = 0; round < 2; round++) {
#pragma omp parallel
      {
        EXPECT(omp_get_num_threads() == 33 || omp_get_thread_limit() < 33);
        expect_schedule(omp_sched_dynamic, 9);
        omp_set_schedule(omp_sched_static, 0);
        omp_set_num_threads(2);
      }
    }
    omp_set_max_active_levels(0);
#pragma omp parallel
    EXPECT(omp_get_num_threads() == 1 && !omp_in_parallel() && omp_get_level() == 1);
  }
  check_expectations("serial code", 2, 33);
}

static void surroundings(void) {
  int count = omp_get_num_devices(), last = count - 1;
  double began = omp_get_wtime(), waited = 0;
#pragma omp target device(last) map(from : waited)
  {
    double start = omp_get_wtime();
    while (omp_get_wtime() - start < 0.02) {
    }
    int is_right = omp_get_device_num() == last && omp_get_num_devices() == count &&
                   omp_get_initial_device() == count && omp_get_max_teams() == 5 &&
                   omp_get_num_places() == 0 && omp_get_proc_bind() == omp_proc_bind_false &&
                   omp_get_wtick() > 0 && omp_get_wtick() < 1e-3;
    waited = is_right ? omp_get_wtime() - start : -1;
  }
  CHECK(waited >= 0.02 && waited <= omp_get_wtime() - began);
}

int main(void) {
  run_at_awkward_sizes();
  set_by_the_main_thread();
  surroundings();
  return verdict();
}
