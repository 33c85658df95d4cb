// A CPU device has control variables of its own, although its kernels run on the host's libomp.
// REQUIRES: host-threads
// RUN: %cc -O2 %s -o %t && %run env OMP_NUM_THREADS=3 %t 2> %t.messages
// RUN: count 0 < %t.messages
// RUN: %run env OMP_NUM_THREADS=3 OMP_TEAMS_THREAD_LIMIT= KMP_TEAMS_THREAD_LIMIT= %t
#include "check.h"

static void stay_on_their_own_side(void) {
  omp_set_num_threads(5);
  omp_set_schedule(omp_sched_guided, 7);
  for (int round = 0; round < 2; round++) {
    int threads = 0, is_dynamic = 1;
#pragma omp target map(from : threads, is_dynamic)
    {
      threads = omp_get_max_threads();
      is_dynamic = omp_get_dynamic();
      omp_set_num_threads(2);
      omp_set_dynamic(1);
      omp_set_max_active_levels(4);
      omp_set_schedule(omp_sched_dynamic, 2);
    }
    CHECK(threads == 3 && !is_dynamic);
  }
  omp_sched_t kind;
  int chunk;
  omp_get_schedule(&kind, &chunk);
  CHECK(kind == omp_sched_guided && chunk == 7);
  CHECK(omp_get_max_threads() == 5 && !omp_get_dynamic() && omp_get_max_active_levels() != 4);
}

static int teams_on(int device) {
  int teams = 0;
#pragma omp target teams device(device) reduction(+ : teams)
  teams++;
  return teams;
}

static void team_count_belongs_to_one_device(void) {
#pragma omp target device(1)
  omp_set_num_teams(3);
  CHECK_EQUAL(omp_get_max_teams(), 0);
  omp_set_num_teams(2);
  CHECK_EQUAL(teams_on(1), 3);
  CHECK_EQUAL(teams_on(0), 1);
}

static void clauses_are_honoured_on_few_cores(void) {
  int teams = 0;
#pragma omp target teams num_teams(40) thread_limit(128) reduction(+ : teams)
  teams++;
  CHECK_EQUAL(teams, 40);
#if __clang_major__ >= 19
  int threads = 0;
#pragma omp target thread_limit(2) map(tofrom : threads) nowait
#pragma omp parallel reduction(+ : threads)
  threads++;
#pragma omp taskwait
  CHECK_EQUAL(threads, 2);
#endif
}

static void a_lone_team_gets_the_cores(void) {
  int threads = 0;
#pragma omp target teams num_teams(1) map(tofrom : threads)
#pragma omp parallel reduction(+ : threads)
  threads++;
  CHECK(threads >= 2 || omp_get_num_procs() == 1);
}

#pragma omp declare target
static int default_space_gives_memory(void) {
  omp_alloctrait_t trait = {omp_atk_alignment, 512};
  omp_allocator_handle_t allocator = omp_init_allocator(omp_default_mem_space, 1, &trait);
  void *block = omp_alloc(8, allocator);
  int is_right = block && (size_t)block % 512 == 0;
  omp_free(block, allocator);
  omp_destroy_allocator(allocator);
  return is_right;
}
#pragma omp end declare target

int main(void) {
  stay_on_their_own_side();
#pragma omp parallel num_threads(2)
  {
    int threads = 0;
#pragma omp target
    omp_set_num_threads(1);
#pragma omp target map(from : threads)
    threads = omp_get_max_threads();
    CHECK_EQUAL(threads, 3);
  }
  team_count_belongs_to_one_device();
  clauses_are_honoured_on_few_cores();
  a_lone_team_gets_the_cores();
  int works_on_device = 0;
#pragma omp target map(from : works_on_device)
  works_on_device = default_space_gives_memory();
  CHECK(works_on_device && default_space_gives_memory());
  return verdict();
}
