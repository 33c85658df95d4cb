// On the CPU device, a region that counts on thread_limit or num_threads gets all of those threads,
// as on a GPU, and a plain loop starts no more than there are cores.
// REQUIRES: host-threads
// RUN: %cc -O2 %s -o %t && %run env OMP_NUM_THREADS=2 %t
// RUN: %cc -O0 -g %s -o %t && %run env OMP_NUM_THREADS=3 %t
#include "check.h"

#include <dirent.h>
#include <pthread.h>

static int count_lines(const char *path) {
  int lines = 0;
  FILE *file = fopen(path, "r");
  for (int c; (c = getc(file)) != EOF;) lines += c == '\n';
  fclose(file);
  return lines;
}

static int count_threads(void) {
  int entries = 0;
  DIR *folder = opendir("/proc/self/task");
  while (readdir(folder)) entries++;
  closedir(folder);
  return entries - 2;
}

static void plain_loops(void) {
  long sum = 0;
#pragma omp target teams distribute parallel for num_teams(500) thread_limit(256) reduction(+ : sum)
  for (int i = 0; i < 10000; i++) sum += i;
#pragma omp target teams distribute parallel for num_threads(256) schedule(dynamic)                \
    reduction(+ : sum)
  for (int i = 0; i < 10000; i++) sum += i;
  CHECK_EQUAL(sum, 9999 * 10000);
}

static void tiles(int teams, int size) {
  int wrong = 0;
#pragma omp target teams num_teams(teams) thread_limit(size) reduction(+ : wrong)
  {
    int tile[256], sum = 0, singles = 0, criticals = 0, chosen = -1;
    wrong += omp_get_max_threads() != size || omp_get_thread_limit() != size;
#pragma omp parallel reduction(+ : wrong)
    {
      int me = omp_get_thread_num();
      tile[me] = omp_get_team_num() + me;
#pragma omp single
      singles++;
      wrong += tile[size - 1 - me] != omp_get_team_num() + size - 1 - me;
#pragma omp for reduction(+ : sum) schedule(static, 1)
      for (int i = 0; i < 2 * size; i++) sum += i % size == me;
      wrong += sum != 2 * size;
#pragma omp critical
      criticals++;
#pragma omp masked filter(size - 2)
      chosen = me;
    }
    wrong += singles != 1 || criticals != size || chosen != size - 2;
  }
  CHECK_EQUAL(wrong, 0);
}

static void threads_wait_for_later_ones(void) {
  enum { SIZE = 40 };
  int turn = SIZE - 1;
#pragma omp target teams num_teams(1) map(turn)
#pragma omp parallel num_threads(SIZE)
  {
    for (int seen = -1; seen != omp_get_thread_num();) {
#pragma omp atomic read
      seen = turn;
    }
#pragma omp atomic
    turn--;
  }
  CHECK_EQUAL(turn, -1);
}

static void a_lone_team_keeps_its_chunks(void) {
  int owner[24];
#pragma omp target teams distribute parallel for thread_limit(8) dist_schedule(static, 8)
  for (int i = 0; i < 24; i++) owner[i] = omp_get_thread_num();
  for (int i = 0; i < 24; i++) CHECK_EQUAL(owner[i], i % 8);
}

// Locks are libomp's, so these threads are real.
static void tiles_with_locks(void) {
  enum { TEAMS = 4, SIZE = 8 };
  int counts[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS) thread_limit(SIZE)
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel
    {
      omp_set_lock(&lock);
      counts[omp_get_team_num()]++;
      omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
  }
  for (int team = 0; team < TEAMS; team++) CHECK_EQUAL(counts[team], SIZE);
}

static void num_threads_limits_no_nested_region(void) {
  int threads = 0;
#pragma omp target parallel num_threads(2) map(threads)
  {
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(3)
#pragma omp atomic
    threads++;
  }
  CHECK_EQUAL(threads, 6);
}

static void *run_tiles(void *unused) { return tiles(1, 256), NULL; }

static int mappings_after_a_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, run_tiles, NULL);
  pthread_join(thread, NULL);
  return count_lines("/proc/self/maps");
}

int main(void) {
  plain_loops();
  tiles(1, 64);
  tiles(2, 7);
  tiles(300, 256);
  threads_wait_for_later_ones();
  a_lone_team_keeps_its_chunks();
  CHECK(count_threads() < 8);
  int mappings = mappings_after_a_thread();
  CHECK(mappings_after_a_thread() < mappings + 20);
  tiles_with_locks();
  num_threads_limits_no_nested_region();
  return verdict();
}
