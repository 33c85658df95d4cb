// Constructs that order their threads in every way that a sanitizer has to know of.
#include "check.h"

#include <omp.h>
#include <stdlib.h>

enum { N = 256, TEAMS = 6, THREADS = 8 };

#pragma omp declare target
int launches;
#pragma omp end declare target

static void reductions(void) {
  int *a = malloc(N * sizeof *a), bins[4] = {0};
  long sum = 0;
  double most = 0;
#pragma omp target teams distribute parallel for map(from : a[0 : N])
  for (int i = 0; i < N; i++) a[i] = i;
#pragma omp target teams distribute parallel for num_teams(TEAMS) map(to : a[0 : N])               \
    reduction(+ : sum, bins) reduction(max : most)
  for (int i = 0; i < N; i++) {
    sum += a[i];
    bins[i % 4]++;
    most = a[i] > most ? a[i] : most;
  }
#pragma omp target parallel num_threads(THREADS) map(to : a[0 : N]) map(sum)
  {
#pragma omp for reduction(+ : sum) schedule(dynamic, 3)
    for (int i = 0; i < N; i++) sum += a[i];
#pragma omp single
    sum++;
  }
  CHECK(sum == N * (N - 1) + 1 && bins[3] == N / 4 && most == N - 1);
  free(a);
}

static void barriers(void) {
  int sums[TEAMS];
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(from : sums)
  {
    int tile[THREADS], sum = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : sum)
    {
      int thread = omp_get_thread_num(), chosen;
      tile[thread] = thread;
#pragma omp barrier
#pragma omp single copyprivate(chosen)
      chosen = 1;
      sum += chosen * tile[(thread + 1) % omp_get_num_threads()];
    }
    sums[omp_get_team_num()] = sum;
  }
  CHECK(sums[TEAMS - 1] == THREADS * (THREADS - 1) / 2);
}

static void exclusion(void) {
  int atomic = 0, critical = 0, locked = 0, ordered = 0, last = 0;
#pragma omp target teams distribute parallel for map(atomic) lastprivate(last) num_teams(TEAMS)
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    atomic++;
    last = i;
  }
#pragma omp target map(critical, locked, ordered)
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for num_threads(THREADS) ordered schedule(dynamic)
    for (int i = 0; i < N; i++) {
#pragma omp critical
      critical++;
      omp_set_lock(&lock);
      locked++;
      omp_unset_lock(&lock);
#pragma omp ordered
      ordered++;
    }
    omp_destroy_lock(&lock);
  }
  CHECK(atomic == N && critical == N && locked == N && ordered == N && last == N - 1);
}

static void tasks(void) {
  int value = 0;
#pragma omp target parallel num_threads(THREADS) map(value)
#pragma omp single
  for (int i = 0; i < 4 * N; i++) {
#pragma omp task depend(inout : value)
    value++;
  }
#pragma omp target parallel num_threads(THREADS) map(value)
#pragma omp single
#pragma omp taskloop reduction(+ : value) num_tasks(THREADS)
  for (int i = 0; i < N; i++) value++;
  CHECK(value == 5 * N);
}

// With checks for undefined behaviour in these clauses, clang would write no valid code.
static void data_regions(int rows, int columns) {
  struct {
    int *cells;
  } grid = {calloc(rows * columns, sizeof(int))}, *owner = &grid;
  int *cells = grid.cells;
#pragma omp parallel num_threads(1)
#pragma omp target data map(owner->cells[1 : rows * columns - 1])
#pragma omp target
  cells[2] = 5;
  CHECK(cells[2] == 5);
  free(cells);
}

static void deferred(void) {
  static int a[N], b[N];
#pragma omp target enter data map(to : a) nowait depend(out : a)
  for (int round = 0; round < 40; round++) {
#pragma omp target teams distribute parallel for nowait depend(inout : a)
    for (int i = 0; i < N; i++) a[i] += round;
  }
  for (int round = 0; round < 40; round++) {
#pragma omp target teams distribute parallel for nowait depend(inout : b)
    for (int i = 0; i < N; i++) b[i]++;
  }
#pragma omp target exit data map(from : a) nowait depend(inout : a)
#pragma omp taskwait
  CHECK(a[N - 1] == 780 && b[0] == 40);
}

// The threads' memory is used again by one another, with nothing but the runtime between.
static void host_threads(void) {
  int wrong = 0;
#pragma omp parallel for num_threads(4) reduction(+ : wrong) schedule(dynamic)
  for (int round = 0; round < 24; round++) {
    int a[N];
#pragma omp target teams distribute parallel for map(from : a)
    for (int i = 0; i < N; i++) a[i] = round;
#pragma omp critical
#pragma omp target
    launches++;
    wrong += a[N - 1] != round;
  }
#pragma omp target update from(launches)
  CHECK(!wrong && launches == 24);
}

int main(void) {
  reductions();
  barriers();
  exclusion();
  tasks();
  data_regions(3, 4);
  deferred();
  host_threads();
  return verdict();
}
